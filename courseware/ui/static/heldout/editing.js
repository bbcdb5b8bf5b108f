// The editors of questions, units and assessments: redrawing in place, the preview, and suggestions.
import { enhance } from "./enhance.js";
import { ask, pause } from "./server.js";

const REDRAWING = ["add", "up", "remove", "redraw"];
const form = document.querySelector("[data-editor]");
const status = document.querySelector("[data-status]");
let unsaved = "typed" in form.dataset;
let previews = 0;
let redrawing = Promise.resolve();
let timer;

async function preview() {
  if (!form.dataset.preview) return;
  const mine = ++previews;
  const data = new FormData(form);
  data.delete("image");
  status.textContent = "Drawing…";
  try {
    let reply = await ask(form.dataset.preview, data);
    for (let wait = 100; reply.wait && mine === previews; wait = Math.min(wait * 1.3, 2000)) {
      await pause(wait);
      if (mine === previews) reply = await ask(reply.wait);
    }
    if (mine !== previews) return;
    status.textContent = reply.error ?? "";
    if (reply.error) return;
    const variants = document.querySelector("[data-variants]");
    variants.innerHTML = reply.html;
    enhance(variants);
  } catch {
    if (mine === previews) status.textContent = "The server did not answer. What you typed is still here.";
  }
}

async function dress() {
  const code = form.querySelector("[data-code]");
  if (code) {
    (await import("./editor.js")).edit(code, preview);
    code.addEventListener("input", changed);
  }
  preview();
}

// A row that moved up keeps the focus on its arrow, so that it can go on rising.
function nextControl(name, value) {
  const [path, at] = value.split(":");
  const group = document.getElementById(path);
  if (!group) return null;
  const rows = [...group.querySelectorAll(":scope > .row")];
  const row = { up: rows[at - 1], remove: rows[at] }[name] ?? rows.at(-1) ?? group;
  const arrow = name === "up" ? row.querySelector(":scope > .tools > [name=up]:enabled") : null;
  return arrow ?? row.querySelector("textarea, select, summary, input:not([type=hidden]), button");
}

// If the server can't be reached, or the sign-in has expired, the form stays as it is.
async function redraw(name, value, focusId) {
  const data = new FormData(form);
  data.append(name, value);
  const focused = document.activeElement; // an inert form loses the focus
  form.inert = true;
  const text = await fetch(location.href, { method: "POST", body: data }).then((r) => r.text(), () => "");
  form.inert = false;
  const page = new DOMParser().parseFromString(text, "text/html");
  const drawn = page.querySelector("[data-editor]");
  if (!drawn) {
    focused.focus();
    return alert("That could not be done just now. What you typed is still here.");
  }
  form.replaceChildren(...drawn.childNodes);
  document.querySelector("[data-redrawn]")?.replaceWith(page.querySelector("[data-redrawn]"));
  enhance(document);
  unsaved = true;
  (nextControl(name, value) ?? document.getElementById(focusId) ?? form.querySelector(".primary")).focus();
  form.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  dress();
}

async function suggest(input) {
  const typed = input.value;
  const reply = await ask(`${form.dataset.bank}?q=${encodeURIComponent(typed)}`).catch(() => ({}));
  if (input.value !== typed || !reply.found) return;
  // A browser lists only the options that hold what was typed.
  const label = (text) => (text.toLowerCase().includes(typed.toLowerCase()) ? text : `${text} · ${typed}`);
  form.querySelector("datalist").replaceChildren(...reply.found.map(([slug, text]) => new Option(label(text), slug)));
}

function changed({ target }) {
  unsaved = true;
  clearTimeout(timer);
  timer = setTimeout(() => ("find" in target.dataset ? suggest(target) : preview()), 400);
}

form.addEventListener("input", changed);
form.addEventListener("change", ({ target }) => {
  if ("redraw" in target.dataset) redrawing = redrawing.then(() => redraw("redraw", "", target.id));
});
form.addEventListener("focusin", ({ target }) => {
  if (target.tagName === "TEXTAREA" && form.elements.into) form.elements.into.value = target.name;
});
form.addEventListener("submit", (event) => {
  const { name, value } = event.submitter ?? {};
  if (REDRAWING.includes(name)) {
    event.preventDefault();
    redrawing = redrawing.then(() => redraw(name, value));
  } else if (!event.defaultPrevented) unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
dress();
