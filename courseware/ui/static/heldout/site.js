// What every page does.
import { enhance } from "./enhance.js";
import { hasWaiting, Outbox } from "./outbox.js";

enhance(document);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, true);

document.querySelector("[data-print]")?.addEventListener("click", () => print());

// A page that waits for a worker looks again until the work is done.
if (document.querySelector("[data-refresh]")) setTimeout(() => location.reload(), 1500);

// Answers that a closed tab left behind go from whichever page is opened next.
if (!document.querySelector("[data-paper]") && hasWaiting()) new Outbox().adopt();
