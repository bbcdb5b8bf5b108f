"""The manual's pages, taken apart by a Markdown parser."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PACKAGES = sorted(path.parent.name for path in ROOT.glob("*/__init__.py"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


@dataclass(frozen=True)
class Example:
    page: Path
    line: int
    language: str
    text: str
    note: str  # the comment just above it

    def __str__(self):
        return f"{self.page.name}:{self.line}"


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    note = ""
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            yield Example(page, token.map[0] + 1, token.info.strip(), token.content, note)
        comment = token.type == "html_block" and re.fullmatch(r"<!--(.*)-->\s*", token.content)
        note = comment[1].strip() if comment else ""


def _inlines(page):
    return [child for token in tokens(page) for child in token.children or ()]


def links(page):
    found = (token.attrGet("href") or token.attrGet("src") for token in _inlines(page))
    return list(filter(None, found))


def code_spans(page):
    return [token.content for token in _inlines(page) if token.type == "code_inline"]


def anchors(page):
    """As GitHub makes them from headings."""
    found = []
    for token, words in zip(tokens(page), tokens(page)[1:], strict=False):
        if token.type == "heading_open":
            found.append(re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
    return {f"{a}-{n}" if (n := found[:i].count(a)) else a for i, a in enumerate(found)}


def rows(page):
    """Each row below a table's header, as its heading and its cells."""
    heading, cells = "", []
    for token, words in zip(tokens(page), tokens(page)[1:], strict=False):
        if token.type == "heading_open":
            heading = words.content
        elif token.type == "td_open":
            cells.append(words.content)
        elif token.type == "tr_close" and cells:
            yield heading, cells
            cells = []


def sources(*folders):
    """The product's Python files, without the bundled course."""
    found = (path for folder in folders for path in sorted((ROOT / folder).rglob("*.py")))
    return [path for path in found if "lectures" not in path.relative_to(ROOT).parts]
