// Sitting an attempt: saving every change, saying truthfully whether it is saved, and the clock.
import { Countdown } from "./countdown.js";
import { answerOf, fill, showReading } from "./fields.js";
import { Outbox } from "./outbox.js";
import { ask } from "./server.js";
import { Sheets } from "./sheets.js";

const TYPING_MS = 700;
const PULSE_MS = 15_000;
const STATES = { blank: "Not answered", partial: "Partly answered", complete: "Answered", unreadable: "Can't be read" };

const paper = document.querySelector("[data-paper]");
const status = document.querySelector("#save-status");
const trouble = document.querySelector("#trouble");
const outbox = new Outbox();
const countdown = new Countdown(document.querySelector("#countdown"), atZero);
const formFor = (url) => document.querySelector(`form[data-page][action="${url}"]`);
const linkFor = (form) => document.querySelector(`.navigator a[href="${form.dataset.page}"]`);
const openConflict = () => document.querySelector("[data-conflict]:not([hidden])");
let late = false;
let lastPulse = 0;

function showStatus() {
  const conflict = openConflict();
  let [tone, words] = ["good", "Saved"];
  if (outbox.trouble) [tone, words] = ["bad", "Not saved yet"];
  else if (outbox.size) [tone, words] = ["busy", "Saving…"];
  else if (conflict) [tone, words] = ["warn", "Choose an answer"];
  else if (late) [tone, words] = ["warn", "Arrived late"];
  Object.assign(status, { className: `badge ${tone}`, textContent: words });
  const kind = outbox.trouble === "offline" ? "offline" : { 401: "signed-out" }[outbox.trouble?.status] ?? "refused";
  for (const notice of trouble.children) notice.hidden = !outbox.trouble || notice.dataset.kind !== kind;
  trouble.hidden = !outbox.trouble;
  trouble.querySelector("[data-kind=refused]").textContent = outbox.trouble?.error ?? "";
}

function save(form, delay = 0) {
  outbox.put(form.getAttribute("action"), answerOf(form), form.elements.replaces.value, delay);
}

function offerChoice(form, reply) {
  const box = form.querySelector("[data-conflict]");
  box.hidden = false;
  box.onclick = ({ target }) => {
    if (!target.dataset.keep) return;
    box.hidden = true;
    form.elements.replaces.value = reply.revision;
    if (target.dataset.keep === "other") fill(form, reply.raw);
    save(form);
  };
}

function stored({ detail: { save: sent, reply } }) {
  if (!sent.url.startsWith(paper.dataset.paper)) return;
  late ||= reply.outcome === "late";
  const form = formFor(sent.url);
  if (reply.outcome !== "conflict") adopted = adopted.filter((save) => save !== sent);
  if (!form) return;
  if (reply.outcome === "conflict") return offerChoice(form, reply);
  if (reply.outcome === "late") return;
  form.elements.replaces.value = reply.revision;
  showReading(form, reply);
  const link = linkFor(form);
  link.dataset.state = reply.state;
  link.ariaLabel = `Question ${link.textContent}: ${STATES[reply.state]}`;
}

// Puts back on the page what an earlier page had not managed to send.
function restore(form) {
  const last = adopted.findLast((save) => save.url === form.getAttribute("action"));
  if (last) fill(form, last.raw);
  if (last && !outbox.size) outbox.put(last.url, last.raw, last.replaces); // to hear of its conflict again
}

async function pulse() {
  lastPulse = performance.now();
  const reply = await ask(`${paper.dataset.paper}pulse/`).catch(() => null);
  if (reply?.status !== 200) return;
  countdown.set(reply.seconds);
  paper.dispatchEvent(new CustomEvent("pulse", { detail: reply, bubbles: true }));
  document.querySelector("#time-up").hidden = reply.seconds !== 0;
  if (reply.over || reply.section !== Number(paper.dataset.section)) {
    await outbox.flush();
    location.assign(paper.dataset.paper);
  }
}

function atZero() {
  if (performance.now() - lastPulse < 1500) return;
  outbox.flush();
  pulse();
}

outbox.addEventListener("stored", stored);
outbox.addEventListener("change", showStatus);
let adopted = outbox.adopt();
document.querySelectorAll("form[data-page]").forEach(restore);
countdown.set(JSON.parse(paper.dataset.seconds));
setInterval(pulse, PULSE_MS);
addEventListener("online", pulse);
document.addEventListener("visibilitychange", () => (document.hidden ? outbox.flush() : pulse()));
addEventListener("beforeunload", (event) => outbox.trouble && event.preventDefault());

const holder = document.querySelector("#sheets");
if (holder) {
  new Sheets(holder, `${paper.dataset.paper}paper/`, () => outbox.flush(), restore);
  holder.addEventListener("input", ({ target }) => {
    if (target.name.startsWith("a-")) save(target.form, target.matches("textarea, input:not([type])") ? TYPING_MS : 0);
  });
  holder.addEventListener("change", ({ target }) => {
    if (target.name !== "flagged") return outbox.flush();
    linkFor(target.form).toggleAttribute("data-flagged", target.checked);
    ask(`${target.form.dataset.page}flag/`, new URLSearchParams(target.checked ? { flagged: "on" } : {})).catch(() => {});
  });
  holder.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-clear]")) return;
    fill(target.form, {});
    save(target.form);
  });
  holder.addEventListener("submit", (event) => {
    event.preventDefault();
    outbox.flush();
  });
} else if (adopted.some((save) => save.url.startsWith(paper.dataset.paper))) {
  outbox.flush().then((done) => done && location.reload()); // the summary was drawn without them
}

// Nothing is handed in, or summed up, while an answer to it is on its way or in dispute.
document.addEventListener("click", async (event) => {
  const control = event.target.closest("[data-after-saving]");
  if (!control) return;
  const conflict = openConflict();
  if (conflict || outbox.holds(paper.dataset.paper)) event.preventDefault();
  if (conflict) return linkFor(conflict.closest("form")).click();
  if (!event.defaultPrevented) return;
  await outbox.flush();
  await outbox.flush(); // the first may have been under way before the last change
  if (!outbox.holds(paper.dataset.paper)) control.click();
});
