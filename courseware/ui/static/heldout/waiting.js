// A page that waits for a worker shows its progress in place, and loads again once the work is done.
import { enhance } from "./enhance.js";
import { keepPlace, redrawPart } from "./place.js";
import { pause } from "./server.js";

const LOOK_AGAIN_MS = 1500;

function progressIn(page) {
  const mark = page.querySelector("[data-refresh]");
  return mark && (mark.closest(".card") ?? mark.parentElement);
}

const card = progressIn(document);
for (;;) {
  await pause(LOOK_AGAIN_MS);
  const html = await fetch(location.href, { redirect: "manual" }).then((reply) => reply.text()).catch(() => null);
  if (html === null) continue;
  const drawn = progressIn(new DOMParser().parseFromString(html, "text/html"));
  if (!drawn) break;
  // A button that is replaced between the press and the release loses its click.
  if (card.matches(":active")) continue;
  redrawPart(card, drawn.innerHTML);
  enhance(card);
}
keepPlace();
location.reload();
