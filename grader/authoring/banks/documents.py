"""XML read one question at a time, within limits. Namespaces are dropped and nothing is fetched."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from grader.authoring.banks.bank import BankError
from grader.authoring.banks.limits import (
    MAX_DEPTH,
    MAX_ELEMENTS,
    MAX_QUESTIONS,
    MAX_TAGS,
    MB,
    require_within,
)

_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(rf"{_PROLOG}<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_HEAD = 20_000


class Record(NamedTuple):
    line: int
    element: Element
    ancestors: tuple[Element, ...]


def root_of(text: str) -> str:
    """The name of the first element, or nothing if the text does not begin as XML does."""
    found = _ROOT.match(text, 0, _HEAD)
    return found[1] if found else ""


def require_few(texts: list[str], tag: str) -> None:
    """Counts without parsing, so that too large a bank is refused before any work is done."""
    count = sum(text.count(f"<{tag} ") + text.count(f"<{tag}>") for text in texts)
    require_within(count, MAX_QUESTIONS, "questions")
    require_within(sum(text.count("<") for text in texts), MAX_TAGS, "XML tags")


def records(text: str, tags: frozenset[str]) -> Iterator[Record]:
    """Each element with one of these tags, cut from its parent once it is complete."""
    start = len(text) - len(text.lstrip())
    reader = _Reader(tags, text.count("\n", 0, start))
    for offset in range(start, len(text), MB):
        try:
            reader.parser.Parse(text[offset : offset + MB], offset + MB >= len(text))
        except expat.ExpatError as error:
            place = f"line {error.lineno + reader.blank_lines}, column {error.offset + 1}"
            cause = expat.ErrorString(error.code)
            raise BankError(f"its XML is not well formed at {place}: {cause}") from None
        yield from reader.complete
        reader.complete.clear()


class _Reader:
    def __init__(self, tags: frozenset[str], blank_lines: int) -> None:
        self.tags, self.blank_lines = tags, blank_lines
        self.complete: list[Record] = []
        self.open: list[Element] = []
        self.begun: list[tuple[int, int]] = []  # each open record's line, and `held` before it
        self.held = 0
        self.builder = TreeBuilder()
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.builder.data
        parser.EntityDeclHandler = _refuse_entity
        parser.SkippedEntityHandler = lambda name, _: self.builder.data(unescape(f"&{name};"))

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag in self.tags:
            self.begun.append((self.parser.CurrentLineNumber + self.blank_lines, self.held))
        self.open.append(self.builder.start(tag, attributes))
        self.held += 1
        if len(self.open) > MAX_DEPTH:
            raise BankError(f"its XML is nested more than {MAX_DEPTH} deep")
        if self.held > MAX_ELEMENTS:
            raise BankError(f"it has more than {MAX_ELEMENTS:,} XML elements for one question")

    def end(self, tag: str) -> None:
        element = self.open.pop()
        self.builder.end(element.tag)
        if element.tag in self.tags:
            line, self.held = self.begun.pop()
            self.complete.append(Record(line, element, tuple(self.open)))
            if self.open:
                del self.open[-1][-1]


def _refuse_entity(name: str, *_: object) -> None:
    raise BankError(f"its XML declares the entity {name[:40]}, and entities are not allowed")
