// Moving through the grid of marks by keyboard.
const form = document.querySelector("#marks");
const boxes = [...document.querySelectorAll("#marks [name^=mark-]")];
let unsaved = document.querySelector("main > .notice.bad") !== null;

function neighbour(box, key, back) {
  const step = key === "ArrowUp" || back ? -1 : 1;
  const column = box.closest("td").cellIndex;
  const line = key === "Enter" ? boxes : boxes.filter((each) => each.closest("td").cellIndex === column);
  return line[line.indexOf(box) + step];
}

form?.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!boxes.includes(target) || !["Enter", "ArrowUp", "ArrowDown"].includes(key)) return;
  event.preventDefault();
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return form.requestSubmit();
  const next = neighbour(target, key, event.shiftKey);
  next?.focus();
  next?.select();
  if (!next && key === "Enter") form.querySelector(".primary").focus();
});
form?.addEventListener("input", () => (unsaved = true));
form?.addEventListener("submit", (event) => (unsaved &&= event.defaultPrevented));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
(boxes.find((box) => box.ariaInvalid) ?? boxes.find((box) => !box.value))?.focus();
