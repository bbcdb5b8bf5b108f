// Keeps the keyboard's place when a page, or a part of it, is drawn again.
const KEPT = "heldout:place";
const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex]";

// What a control is known by in the next drawing.
const nameOf = (it) =>
  JSON.stringify([it.tagName, it.id, it.name, it.getAttribute("href"), it.form?.getAttribute("action"), it.matches("button, [type=checkbox], [type=radio]") && it.value, it.matches("summary, button:not([name])") && it.textContent]);
const namesakes = (name, root) => [...root.querySelectorAll(CONTROLS)].filter((it) => nameOf(it) === name);

function placeIn(root) {
  const name = nameOf(document.activeElement);
  return { name, nth: namesakes(name, root).indexOf(document.activeElement) };
}

function land(it, options) {
  if (!it.matches(CONTROLS)) it.tabIndex = -1;
  for (let fold = it.parentElement.closest("details"); fold && !it.matches("summary"); fold = fold.parentElement.closest("details")) fold.open = true;
  it.focus(options);
}

export function redrawPart(part, html) {
  const place = part !== document.activeElement && part.contains(document.activeElement) && placeIn(part);
  part.innerHTML = html;
  if (place) land(namesakes(place.name, part)[place.nth] ?? part, { preventScroll: true });
}

// Call it before the page is left by a form or a reload.
export function keepPlace() {
  const place = document.activeElement.matches(":focus-visible") && placeIn(document);
  sessionStorage.setItem(KEPT, JSON.stringify({ path: location.pathname, place }));
}

// The first field to mend comes first, then what the site has to say, then the control last used.
export function resumePlace() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT));
  sessionStorage.removeItem(KEPT);
  if (!kept) return;
  const main = document.querySelector("main");
  const wrong = main.querySelector("[aria-invalid=true]:not([hidden])");
  const said = [...main.querySelectorAll("[role=alert]")].find((it) => it.offsetParent);
  if (wrong) {
    land(wrong);
    wrong.scrollIntoView({ block: "center" }); // with its label, and the reason below it
  } else if (location.hash || main.querySelector("[autofocus]")) return;
  else if (said) land(said);
  else if (kept.place && kept.path === location.pathname) {
    const same = namesakes(kept.place.name, document)[kept.place.nth];
    land(same ?? main, { preventScroll: !same });
  }
}
