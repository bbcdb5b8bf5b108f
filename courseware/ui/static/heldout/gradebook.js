// Typing a column of marks by keyboard, and choosing whose final marks to change.

function typing(form) {
  const cells = [...form.querySelectorAll("[data-mark]")];
  const was = (cell) => form.elements[cell.name.replace("mark", "was")].value;
  const moveTo = (field) => { field?.focus(); field?.select(); };
  let unsaved = 0;

  function count() {
    unsaved = cells.filter((c) => c.toggleAttribute("data-changed", c.value.trim() !== was(c))).length;
    form.querySelector("[data-count]").textContent = unsaved ? `${unsaved} not saved yet` : "";
  }

  form.addEventListener("input", count);
  form.addEventListener("submit", () => { unsaved = 0; });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

  form.addEventListener("keydown", (event) => {
    const at = cells.indexOf(event.target);
    if (at < 0 || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    else if (event.key === "ArrowUp" || event.shiftKey) moveTo(cells[at - 1]);
    else moveTo(cells[at + 1] ?? form.elements.reason);
  });

  // A column from a spreadsheet fills downwards, unless some of it would be lost off the page.
  form.addEventListener("paste", (event) => {
    const at = cells.indexOf(event.target);
    const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
    if (at < 0 || lines.length < 2) return;
    event.preventDefault();
    if (at + lines.length > cells.length) {
      alert(`You pasted ${lines.length} marks, and ${cells.length - at} rows are left on this page. Import a file instead.`);
      return;
    }
    lines.forEach((line, offset) => { cells[at + offset].value = line.trim(); });
    count();
  });

  count();
  moveTo(form.querySelector("[aria-invalid]"));
}

function choosing(form) {
  form.addEventListener("change", (event) => {
    if (event.target.name === "student") form.elements.scope.value = "ticked";
  });
}

document.querySelectorAll("[data-marks]").forEach(typing);
document.querySelectorAll("[data-finals]").forEach(choosing);
