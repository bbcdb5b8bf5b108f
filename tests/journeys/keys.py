"""Using a page with nothing but the keyboard, and noticing what would stop somebody who must."""

from playwright.sync_api import expect

MOST_STOPS = 600

# Where the focus is, and what is wrong with it. Null once it has left the page.
FOCUS = """() => {
  const host = document.activeElement;
  if (host === document.body) return null;
  const it = host.shadowRoot?.activeElement ?? host;
  const style = getComputedStyle(host);
  const ringed = style.outlineStyle !== "none" || /date|time/.test(it.type);
  const shows = (x, y) => {
    const top = document.elementFromPoint(x, y);
    return top && (host.contains(top) || [...it.labels ?? []].some((label) => label.contains(top)));
  };
  const seen = [...host.getClientRects()].some((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return left < right && top < bottom && shows((left + right) / 2, (top + bottom) / 2);
  });
  (window.reached ??= new Set()).add(host.id || host); // an id outlives a redrawing
  const fault = !seen ? "out of sight" : !ringed ? "no ring" : "";
  return { html: it.outerHTML.slice(0, 120), fault, editor: it !== host };
}"""

# Controls, and boxes that scroll, that Tab did not reach. Safari stops at a box only if told to.
MISSED = """() => [...document.querySelectorAll("body *")].filter((it) => {
  if (!it.checkVisibility({ visibilityProperty: true }) || it.matches(":disabled")) return false;
  const controls = "a[href], button, input, select, textarea, summary, [tabindex='0']";
  const was = (control) => reached.has(control.id || control);
  if (it.type === "radio") return ![...document.getElementsByName(it.name)].some(was);
  if (it.matches(controls)) return !was(it);
  const { overflowX, overflowY } = getComputedStyle(it);
  const scrolls = (overflowX === "auto" && it.scrollWidth > it.clientWidth + 1)
    || (overflowY === "auto" && it.scrollHeight > it.clientHeight + 1);
  return scrolls && !it.querySelector(controls);
}).map((it) => it.outerHTML.slice(0, 120))"""


def round_of(page, key):
    """The faults at each stop, from where the focus is until it leaves the page."""
    faults = []
    for _ in range(MOST_STOPS):
        page.keyboard.press(key)
        stop = page.evaluate(FOCUS)
        if stop is None:
            return faults
        if stop["fault"]:
            faults.append((key, stop["fault"], stop["html"]))
        if stop["editor"]:
            page.keyboard.press("Escape")  # as its hint says, or Tab would indent
    return [*faults, (key, "a trap", stop["html"])]


def faults_of(page):
    """Tab through the whole page and back: every control is reached, and shows the focus."""
    page.evaluate("document.querySelector('a[href]').focus()")
    page.evaluate(FOCUS)
    faults = round_of(page, "Tab") + round_of(page, "Shift+Tab")
    return faults + [("never reached", html) for html in page.evaluate(MISSED)]


class Keys:
    """Somebody at a page who reaches each control by Tab, from wherever the focus is."""

    def __init__(self, page):
        self.page = page

    def reach(self, target):
        """Returns how many presses it took."""
        expect(target).to_be_visible()
        self.page.wait_for_load_state()
        where = """it => it.getRootNode().activeElement === it ? "" :
            document.activeElement.compareDocumentPosition(it.getRootNode().host ?? it) & 4
            ? "Tab" : "Shift+Tab" """
        for presses in range(MOST_STOPS):
            if not (key := target.evaluate(where)):
                assert self.page.evaluate(FOCUS)["fault"] == "", target
                return presses
            if self.page.evaluate("!!document.activeElement.shadowRoot"):
                self.page.keyboard.press("Escape")
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab never reaches {target}")

    def named(self, role, name):
        return self.page.get_by_role(role, name=name).first

    def press(self, name, role="button"):
        """A control that changes the page in place."""
        self.reach(self.named(role, name))
        self.page.keyboard.press("Space" if role == "checkbox" else "Enter")

    def send(self, name, role="button"):
        """A control that loads a page."""
        self.reach(self.named(role, name))
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def follow(self, name):
        self.send(name, "link")

    def type(self, label, text):
        self.reach(self.page.get_by_label(label).first)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.type(text)

    def choose_file(self, label, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.reach(self.page.get_by_label(label))
            self.page.keyboard.press("Space")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})
