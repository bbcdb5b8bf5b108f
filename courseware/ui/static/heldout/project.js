// Says that files are too large before they take minutes to send.
const input = document.querySelector("input[data-most]");

input?.addEventListener("change", () => {
  const most = Number(input.dataset.most);
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > most ? `Send at most ${most / 1024 ** 2} MB at a time.` : "");
  input.reportValidity();
});
