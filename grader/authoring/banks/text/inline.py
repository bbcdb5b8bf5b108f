"""The text of one paragraph of HTML.

It is flattened into runs that each have one style. Markdown's emphasis can't begin or end just
anywhere, so a run that it would not take is left plain rather than shown with asterisks.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.entry import Draft
from grader.authoring.banks.text.mathml import as_text, tex
from grader.authoring.banks.text.pictures import picture
from grader.authoring.banks.text.plain import code, escaped, maths, paragraphs
from grader.authoring.banks.text.tree import MEDIA

Node = Element | str

_MARKS = {"b": "**", "strong": "**", "em": "*", "i": "*", "u": "*", "var": "*"}
_MARKS |= dict.fromkeys(("del", "s", "strike"), "~~")
_SCRIPTS = {
    "sup": ("^", dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
}
_SPACE = re.compile(r"\s+")


class _Run(NamedTuple):
    marks: frozenset[str]
    sort: str  # text, code or markdown
    text: str


def children(element: Element) -> Iterator[Node]:
    yield element.text or ""
    for child in element:
        yield child
        yield child.tail or ""


def paragraph(nodes: Iterable[Node], draft: Draft) -> str:
    runs = (run for run in _runs(nodes, frozenset(), draft) if run.text)
    pieces = [
        (marks, "".join(_written(sort, alike) for sort, alike in groupby(styled, lambda r: r.sort)))
        for marks, styled in groupby(runs, lambda run: run.marks)
    ]
    written = [""]
    for index, (marks, text) in enumerate(pieces, 1):
        after = pieces[index][1][:1] if index < len(pieces) else ""
        written.append(_emphasised(text, marks, written[-1][-1:], after) if marks else text)
    return paragraphs([line.strip() for line in "".join(written).split("\n")])


def words_of(element: Element) -> str:
    """As plain text, for a place that can show nothing else."""
    if element.tag == "math":
        return rf"\({tex(element)}\)"
    if element.tag == "img":
        if formula := element.get("data-equation-content"):
            return rf"\({formula}\)"
        raise Unfit("it has an image in a place that holds only plain text")
    text = "".join(map(_words, children(element)))
    if element.tag in _SCRIPTS:
        return _script(element.tag, text) or f"{_SCRIPTS[element.tag][0]}({text})"
    return f"{text}\n" if element.tag in ("br", "div", "li", "p", "td") else text


def _words(node: Node) -> str:
    return node if isinstance(node, str) else words_of(node)


def _runs(nodes: Iterable[Node], marks: frozenset[str], draft: Draft) -> Iterator[_Run]:
    for node in nodes:
        if isinstance(node, str):
            yield _Run(marks, "text", node)
        elif node.tag in _MARKS:
            yield from _runs(children(node), marks | {_MARKS[node.tag]}, draft)
        elif node.tag == "br":
            yield _Run(frozenset(), "markdown", "\n")
        elif node.tag in ("code", "kbd", "samp", "tt"):
            yield _Run(marks, "code", words_of(node))
        elif (whole := _whole(node, draft)) is not None:
            yield _Run(marks, "markdown", whole)
        else:
            yield from _runs(children(node), marks, draft)


def _whole(element: Element, draft: Draft) -> str | None:
    """The Markdown of an element whose content is not ordinary text."""
    if element.tag == "img":
        return picture(element.attrib, draft)
    if element.tag == "math":
        return maths(rf"\({formula}\)") if (formula := tex(element)) else ""
    if element.tag in _SCRIPTS:
        text = " ".join("".join(map(_words, children(element))).split())
        raised = as_text(text)
        sign = _SCRIPTS[element.tag][0]
        return text and (_script(element.tag, text) or rf"\({{}}{sign}{{{raised}}}\)")
    if element.tag in MEDIA:
        draft.notes.append(f"its <{element.tag}> can't be shown, and is left out")
        return ""
    if element.tag == "a" and (address := element.get("href")):
        if re.match("https?://|mailto:", address):
            words = " ".join(paragraph(children(element), draft).split()).replace("]", "&#93;")
            plain = words if "![" in words or "\\[" in words else ""
            return plain or f"[{words}]({quote(address, safe='%/:?#=&@+,;')})"
        draft.notes.append(f"the link to {address[:80]} leads into the other system: it is removed")
    return None


def _script(tag: str, text: str) -> str:
    signs = _SCRIPTS[tag][1]
    return "".join(signs[sign] for sign in text) if set(text) <= signs.keys() else ""


def _written(sort: str, runs: Iterable[_Run]) -> str:
    text = "".join(run.text for run in runs)
    if sort == "markdown":
        return text
    text = _SPACE.sub(" ", text)
    if sort == "code":
        return text.replace(text.strip(), code(text.strip()), 1) if text.strip() else text
    text = escaped(text)
    return text[:-1] + r"\!" if text.endswith("!") else text  # or a link would become an image


def _emphasised(text: str, marks: frozenset[str], before: str, after: str) -> str:
    core = text.strip()
    before, after = " " if text[0] == " " else before, " " if text[-1] == " " else after
    tidy = "~~" not in marks or len(marks) == 1
    if (
        not core
        or before in ("*", "~")
        or (before.isalnum() and not (core[0].isalnum() and tidy))
        or (after.isalnum() and not (core[-1].isalnum() and tidy))
    ):
        return text
    opener = "".join(sorted(marks))
    return text.replace(core, opener + core + opener[::-1], 1)
