"""The paragraphs, lists, tables and code of HTML, as Markdown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.entry import Draft
from grader.authoring.banks.limits import MAX_HTML_TAGS
from grader.authoring.banks.text.inline import Node, children, paragraph, words_of
from grader.authoring.banks.text.plain import longest_ticks
from grader.authoring.banks.text.tree import names
from grader.questions.quoting import bullets, grid

_HEADINGS = names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | names(
    "blockquote caption center dd div dl dt figcaption figure hr li ol p pre table ul"
)


def from_html(element: Element, draft: Draft) -> str:
    return "\n\n".join(filter(None, _blocks(element, draft)))


def _blocks(element: Element, draft: Draft) -> Iterator[str]:
    waiting: list[Node] = []
    for node in children(element):
        if isinstance(node, str) or not _is_block(node):
            waiting += [node] * (node != "")
        else:
            yield paragraph(waiting, draft) if waiting else ""
            yield _block(node, draft)
            waiting = []
    yield paragraph(waiting, draft) if waiting else ""


def _is_block(element: Element) -> bool:
    return _is_listing(element) or any(each.tag in _BLOCKS for each in element.iter())


def _is_listing(element: Element) -> bool:
    return element.tag == "pre" or (element.tag == "code" and element.find("br") is not None)


def _block(element: Element, draft: Draft) -> str:
    if _is_listing(element):
        listing = words_of(element).replace("\xa0", " ").strip("\n").rstrip()
        fence = "`" * max(3, longest_ticks(listing) + 1)
        return listing and f"{fence}\n{listing}\n{fence}"
    if element.tag == "table":
        return _table(element, draft)
    if element.tag in ("ol", "ul"):
        return _list(element, draft)
    text = from_html(element, draft)
    if element.tag in _HEADINGS and text:
        return f"{'#' * int(element.tag[1])} {' '.join(text.split())}"
    if element.tag == "blockquote" and text:
        return "> " + text.replace("\n", "\n> ")
    return "***" if element.tag == "hr" else text


def _list(element: Element, draft: Draft) -> str:
    nodes = [node for node in children(element) if not isinstance(node, str) or node.strip()]
    items = [
        _block(node, draft)
        if isinstance(node, Element) and _is_block(node)
        else paragraph([node], draft)
        for node in nodes
    ]
    if element.tag == "ul":
        return bullets(filter(None, items))
    lines = []
    for number, item in enumerate(items, _count(element.get("start"))):
        lines.append(f"{number}. " + item.replace("\n", "\n" + " " * len(f"{number}. ")))
    return "\n".join(lines)


def _table(element: Element, draft: Draft) -> str:
    rows = []
    spans: dict[int, int] = {}  # by column, the last row that a cell above reaches down to
    for index, row in enumerate(element.findall("tr")):
        cells: list[str] = []
        for cell in row:
            while spans.get(len(cells), -1) >= index:
                cells.append("")
            columns = range(len(cells), len(cells) + _count(cell.get("colspan")))
            spans |= dict.fromkeys(columns, index + _count(cell.get("rowspan")) - 1)
            cells += [from_html(cell, draft), *[""] * (len(columns) - 1)]
        rows.append(cells)
        if len(spans) * len(rows) > MAX_HTML_TAGS:
            raise Unfit(f"one of its tables has more than {MAX_HTML_TAGS:,} cells")
    captions = [from_html(caption, draft) for caption in element.findall("caption")]
    if len(spans) < 2 or any("```" in cell for row in rows for cell in row):  # only a frame
        return "\n\n".join(filter(None, [*captions, *(cell for row in rows for cell in row)]))
    header, *body = [row + [""] * (len(spans) - len(row)) for row in rows]
    return "\n\n".join([*captions, grid(header, body)])


def _count(text: str | None) -> int:
    return max(int(text), 1) if text and text.isdecimal() and len(text) < 4 else 1
