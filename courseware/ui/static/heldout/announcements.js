// The invigilator's announcements, which come with each pulse.
import { ask } from "./server.js";

const PULSE_MS = 15_000;
const board = document.querySelector("#announcements");

function show({ announcements }) {
  if (!announcements) return;
  const shown = new Map([...board.children].map((notice) => [notice.dataset.at, notice]));
  for (const [at, notice] of shown) if (!announcements.some((each) => each.at === at)) notice.remove();
  board.hidden = !announcements.length;
  for (const { at, text } of announcements.filter((each) => !shown.has(each.at))) {
    const notice = Object.assign(document.createElement("p"), { className: "notice busy written" });
    notice.dataset.at = at;
    notice.append(Object.assign(document.createElement("b"), { textContent: "Announcement:" }), ` ${text}`);
    board.append(notice);
    notice.scrollIntoView({ block: "nearest" });
  }
}

document.addEventListener("pulse", ({ detail }) => show(detail));
// A task's page has no pulse of its own.
if (!document.querySelector("[data-paper]")) setInterval(() => ask(board.dataset.pulse).then(show, () => {}), PULSE_MS);
