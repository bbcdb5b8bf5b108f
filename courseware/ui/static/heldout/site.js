// What every page does.
import { enhance } from "./enhance.js";
import { hasWaiting, Outbox } from "./outbox.js";
import { keepPlace, resumePlace } from "./place.js";

enhance(document);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, true);

document.querySelector("[data-print]")?.addEventListener("click", () => print());

if (document.querySelector("[data-refresh]")) import("./waiting.js");

addEventListener("submit", (event) => event.defaultPrevented || keepPlace());
resumePlace();

// Answers that a closed tab left behind go from whichever page is opened next.
if (!document.querySelector("[data-paper]") && hasWaiting()) new Outbox().adopt();
