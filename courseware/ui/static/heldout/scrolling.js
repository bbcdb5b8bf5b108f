// Lets the keyboard work what scrolls sideways.

const watcher = new ResizeObserver((entries) => {
  for (const { target: box } of entries) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 4) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
});

// An author's table, listing or formula is a stop for Tab only while it overflows.
export function watchOverflow(root) {
  for (const box of root.querySelectorAll(":is(pre, .prose table, .math.display):not([tabindex])")) watcher.observe(box);
}

// A browser leaves a control where it is if a sliver shows, or if a frozen column covers it.
// Focus that comes from nowhere was put back after a redrawing, and must not move the page.
document.addEventListener("focusin", ({ target, relatedTarget }) => {
  const box = target.parentElement?.closest(".scroll");
  if (!box || !relatedTarget || !target.matches(":focus-visible")) return;
  box.style.scrollPaddingLeft = `${box.querySelector(".frozen tbody th")?.offsetWidth ?? 0}px`;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
