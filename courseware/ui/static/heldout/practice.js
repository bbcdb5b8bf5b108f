// Shows how a typed number is read, before the answer is checked.
import { answerOf, asBody, showReading } from "./fields.js";
import { ask } from "./server.js";

const form = document.querySelector("form[data-read]");
let timer;
let latest = 0;

form?.addEventListener("input", ({ target }) => {
  if (!target.closest(".entry.number")) return;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const mine = ++latest;
    const reply = await ask(form.dataset.read, asBody(answerOf(form))).catch(() => null);
    if (reply?.status === 200 && mine === latest) showReading(form, reply);
  }, 300);
});
