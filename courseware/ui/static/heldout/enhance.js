// Typesets maths, and shows times in the reader's own zone.
import { watchOverflow } from "./scrolling.js";

let katex;

export function loadKatex() {
  katex ??= new Promise((resolve, reject) => {
    const href = "/static/vendor/katex/katex.min";
    const add = (tag, attributes) => document.head.append(Object.assign(document.createElement(tag), attributes));
    add("link", { rel: "stylesheet", href: `${href}.css` });
    add("script", { src: `${href}.js`, onload: () => resolve(window.katex), onerror: reject });
  });
  return katex;
}

async function typeset(root) {
  const formulas = root.querySelectorAll(".math:not([data-set])");
  if (!formulas.length) return;
  for (const formula of formulas) formula.dataset.set = "";
  const engine = await loadKatex();
  for (const formula of formulas) {
    const displayMode = formula.classList.contains("display");
    engine.render(formula.textContent, formula, { displayMode, throwOnError: false, strict: false });
  }
}

const clockIn = (text) => text.match(/\d\d:\d\d/)[0];

function localise(root) {
  const shape = {
    weekday: "short", day: "numeric", month: "short", year: "numeric",
    hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  };
  const toMinutes = new Intl.DateTimeFormat("en-GB", shape);
  const toSeconds = new Intl.DateTimeFormat("en-GB", { ...shape, second: "2-digit" });
  for (const time of root.querySelectorAll("time[datetime]:not([title])")) {
    time.title = `Course time: ${time.textContent}`;
    time.textContent = ("seconds" in time.dataset ? toSeconds : toMinutes).format(new Date(time.dateTime));
    // A deadline is announced in the course's zone, so a reader elsewhere is shown both.
    if (time.closest("[data-course-time]") && clockIn(time.title) !== clockIn(time.textContent)) {
      time.after(Object.assign(document.createElement("div"), { className: "hint", textContent: time.title }));
    }
  }
}

export function enhance(root) {
  localise(root);
  watchOverflow(root);
  return typeset(root);
}
