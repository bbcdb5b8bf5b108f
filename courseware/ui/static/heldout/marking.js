// The marking page's running total and keyboard shortcuts.
const DIGITS = [..."1234567890"];
const OFF = "heldout:no-shortcuts";

function addUp(section) {
  const ticked = [...section.querySelectorAll("[data-points]:checked")];
  const adjustment = Number(section.querySelector("[name$=adjustment]").value);
  const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), adjustment);
  const points = Math.min(Math.max(sum, 0), Number(section.dataset.outOf));
  section.querySelector("output").value = Number(points.toFixed(2));
}

function shortcuts(form) {
  const on = form.querySelector("#shortcuts");
  on.checked = !localStorage.getItem(OFF);
  on.addEventListener("change", () => (on.checked ? localStorage.removeItem(OFF) : localStorage.setItem(OFF, "1")));

  const targets = new Map([...form.querySelectorAll("[data-key]")].map((each) => [each.dataset.key, each]));
  [...form.querySelectorAll("[data-points]")].slice(0, DIGITS.length).forEach((tick, n) => {
    targets.set(DIGITS[n], tick);
    Object.assign(tick.nextElementSibling, { textContent: DIGITS[n], hidden: false });
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // A held Enter would give a run of unread answers no points.
    if (!on.checked || event.repeat || event.altKey) return;
    const typing = target.matches("textarea, input:not([type=checkbox])");
    const chord = event.ctrlKey || event.metaKey;
    if (typing && key === "Escape") return target.blur();
    if (key === "Enter" ? !chord && (typing || target.matches("a, button, summary")) : chord || typing) return;
    // On some keyboards the digits need Shift, so their place counts too.
    const chosen = targets.get(key === "Enter" ? key : key.toLowerCase()) ?? targets.get(event.code.replace("Digit", ""));
    if (key.toLowerCase() === "c") (target.closest("[data-out-of]") ?? form).querySelector("textarea").focus();
    else if (chosen) chosen.click();
    else return;
    event.preventDefault();
  });
}

const form = document.querySelector("#marking");
if (form) {
  const refresh = () => form.querySelectorAll("[data-out-of]").forEach(addUp);
  form.addEventListener("input", refresh);
  refresh();
  shortcuts(form);
}
