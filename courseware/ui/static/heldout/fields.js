// The answer fields of a question's form.

const controls = (form) => [...form.elements].filter((control) => control.name.startsWith("a-"));
const ticks = (control) => control.type === "radio" || control.type === "checkbox";

export function answerOf(form) {
  const raw = {};
  for (const control of controls(form)) {
    if (!control.value || (ticks(control) && !control.checked)) continue;
    const name = control.name.slice(2);
    raw[name] = name in raw ? `${raw[name]},${control.value}` : control.value;
  }
  return raw;
}

export function fill(form, raw) {
  for (const control of controls(form)) {
    const value = raw[control.name.slice(2)] ?? "";
    if (ticks(control)) control.checked = value.split(",").includes(control.value);
    else control.value = value;
  }
}

export const asBody = (raw, more = {}) =>
  new URLSearchParams([...Object.entries(raw).map(([name, text]) => [`a-${name}`, text]), ...Object.entries(more)]);

export function showReading(form, { shown, problems }) {
  for (const output of form.querySelectorAll("output[data-for]")) {
    const name = output.dataset.for;
    output.textContent = problems[name] ?? (name in shown ? `Read as ${shown[name]}` : "");
    output.className = name in problems ? "problem" : "hint";
    form.elements[`a-${name}`].setAttribute("aria-invalid", name in problems);
  }
}
