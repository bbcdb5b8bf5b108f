"""Plain text, which may hold TeX, as Markdown that shows the same."""

import html
import re

from grader.authoring.proofreading import text_slips
from grader.questions.quoting import literal

# No opener may stand inside, so text full of unclosed ones is still read in one pass.
MATHS = re.compile(
    r"\\\((?:(?!\\\().){1,4000}?\\\)|\\\[(?:(?!(?<!\\)\\\[).){1,4000}?\\\]|\$\$.{1,4000}?\$\$",
    re.DOTALL,
)
# Between single dollar signs, only a TeX command tells maths from two prices.
_ANY_MATHS = re.compile(
    rf"({MATHS.pattern}|\$(?=[^$\n]{{0,500}}?\\[a-zA-Z]{{2}})[^$\n]{{1,500}}\$(?!\d))", re.DOTALL
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_ORDINARY = re.compile(r"[^\W\d_][^\\`*_~<>&#|$\[\n\t\x85\u2028\u2029]*")
_COMMAND = re.compile(r"(\\[a-zA-Z]\S*)")
_DECORATION = re.compile(r"!\[[^\]\[]*\]\([^()]*\)|\\[()\[\]]|\\(?=\W|_)|(?<!\\)[*`]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def one_line(text: str, limit: int) -> str:
    return " ".join(printable(text).split())[:limit].rstrip()


def opening_words(markdown: str) -> str:
    """A title for a question that has none."""
    return one_line(html.unescape(_DECORATION.sub("", markdown[:400])), 60) or "Question"


def from_plain(text: str) -> str:
    """Line breaks and indentation are kept."""
    if _ORDINARY.fullmatch(text):
        return text.rstrip()
    flat = _ANY_MATHS.sub(lambda found: " ".join(found[0].split()), text)
    lines = []
    for line in flat.expandtabs(4).splitlines():
        indent = len(line) - len(line.lstrip())
        lines.append("&nbsp;" * indent + escaped(line.strip()) if line.strip() else "")
    return paragraphs(lines)


def paragraphs(lines: list[str]) -> str:
    """An empty line parts paragraphs, and any other line end is a break."""
    blocks = re.split(r"\n{2,}", "\n".join(lines).strip("\n"))
    return "\n\n".join(block.replace("\n", "  \n") for block in blocks)


def escaped(text: str) -> str:
    """A stretch of one line, with a space kept at either end."""
    pieces = _ANY_MATHS.split(text)
    return "".join(maths(piece) if i % 2 else _prose(piece) for i, piece in enumerate(pieces))


def maths(written: str) -> str:
    """TeX with its delimiters. What could not be typeset is shown as code."""
    if not written.startswith(("\\", "$$")):
        written = rf"\({written[1:-1].strip()}\)"
    mended = re.sub(r"(?<!\\)%", r"\\%", re.sub(r"_{3,}", r"\\underline{\\qquad}", written))
    bare = re.sub(r"\\.", "", mended)
    return mended if bare.count("{") == bare.count("}") else code(written)


def code(text: str) -> str:
    fence = "`" * (longest_ticks(text) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _prose(text: str) -> str:
    shown = _literal(text)
    if "\\" in text and any(text_slips(shown)):  # TeX outside maths is meant to be read as it is
        pieces = _COMMAND.split(text)
        return "".join(code(piece) if i % 2 else _literal(piece) for i, piece in enumerate(pieces))
    return shown


def _literal(text: str) -> str:
    if not text.strip():
        return text[:1] and " "
    return " " * text[0].isspace() + literal(text) + " " * text[-1].isspace()
