// A task's page: the editor and its draft, submitting, and watching a submission until it is graded.
import { enhance } from "./enhance.js";
import { redrawPart } from "./place.js";
import { ask, pause } from "./server.js";

const form = document.querySelector("#workbench");
const result = document.querySelector("#result");
let watched;

function show(reply) {
  for (const [id, html] of Object.entries(reply.parts)) {
    const part = document.getElementById(id);
    if (!part || part.shown === html) continue;
    redrawPart(part, html);
    part.shown = html;
    part.hidden = false;
    enhance(part);
  }
}

// The server says how long is worth waiting, from the length of the queue.
async function watch(url, reply) {
  watched = url;
  const began = performance.now();
  while (watched === url) {
    await pause(Math.max(reply?.wait ?? 0, Math.min(1500, 30 + (performance.now() - began) / 10)));
    reply = await ask(url).catch(() => null);
    if (reply?.status !== 200 || watched !== url) continue;
    show(reply);
    if (reply.done) return;
  }
}

async function submit(event) {
  event.preventDefault();
  const refusal = form.querySelector("[role=alert]");
  const body = new FormData(form, event.submitter);
  const buttons = form.querySelectorAll("button");
  const focused = document.activeElement; // a disabled button loses the focus
  for (const button of buttons) button.disabled = true;
  const lost = { error: "The server can't be reached. Your code is kept here: try again." };
  const reply = await ask(form.action, body).catch(() => lost);
  for (const button of buttons) button.disabled = false;
  if (document.activeElement === document.body) focused.focus({ preventScroll: true });
  refusal.hidden = !reply.error;
  refusal.textContent = reply.error ?? "";
  if (reply.error) return;
  show(reply);
  result.scrollIntoView({ block: "nearest" });
  watch(reply.watch, reply);
}

async function setUpEditor(source) {
  const key = `heldout:draft:${document.body.dataset.user}:${form.dataset.draft}`;
  const { edit } = await import("./editor.js");
  source.value = localStorage.getItem(key) ?? source.value;
  source.addEventListener("input", () => localStorage.setItem(key, source.value));
  const replace = edit(source, () => form.requestSubmit(form.querySelector(".primary")));
  form.querySelector("[data-starter]")?.addEventListener("click", async ({ target }) => {
    if (confirm("Replace your code with the starter?")) replace(await (await fetch(target.dataset.starter)).text());
  });
}

if (result?.dataset.watch) watch(result.dataset.watch);
if (form) {
  form.addEventListener("submit", submit);
  setUpEditor(form.elements.code);
  // A chosen file is sent in place of the editor's code, until the student types again.
  const { file, code } = form.elements;
  const label = () => (form.querySelector("[data-sending]").textContent = file.files[0]?.name ?? "the code above");
  file.addEventListener("change", label);
  code.addEventListener("input", () => {
    file.value = "";
    label();
  });
}
