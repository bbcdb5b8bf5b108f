// Keeps a status page fresh without reloading it. A part that is in use is left alone.
const PAUSE = 5000;
const live = document.querySelector("[data-live]");
const lost = document.querySelector("[data-lost]");

function inUse(part) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(part, true);
  return selected || part.contains(document.activeElement);
}

async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(2 * PAUSE) });
  if (reply.redirected) return location.reload(); // signed out
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-part]")) {
    const fresh = page.getElementById(part.id);
    if (part.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
    if (!inUse(part) && !part.isEqualNode(fresh)) part.replaceChildren(...fresh.childNodes);
  }
}

async function look() {
  if (live.checked && !document.hidden) lost.hidden = await refresh().then(() => true, () => false);
  setTimeout(look, PAUSE);
}

setTimeout(look, PAUSE);
