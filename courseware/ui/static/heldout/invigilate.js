// Keeps the live view fresh, without disturbing what the invigilator is typing.
import { redrawPart } from "./place.js";
import { ask, pause } from "./server.js";

const REFRESH_MS = 5000;
const freshness = document.querySelector("#freshness");

function show(parts) {
  for (const [id, html] of Object.entries(parts)) redrawPart(document.getElementById(id), html);
}

// A button that is replaced between the press and the release loses its click.
let pressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, (event) => (pressed = type === "pointerdown" && event.button === 0 && !!event.target.closest("a, button")));
}

for (;;) {
  await pause(REFRESH_MS);
  if (document.hidden) continue;
  const reply = await ask(freshness.dataset.live).catch(() => null);
  if (reply?.parts && !pressed) show(reply.parts);
  const words = reply?.parts ? "Live" : reply?.status === 401 ? "Not live: you are signed out" : "Not live: trying again";
  if (freshness.textContent !== words) Object.assign(freshness, { textContent: words, className: `badge ${reply?.parts ? "good" : "bad"}` });
}
