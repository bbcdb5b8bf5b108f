"""A word or a short phrase."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

import pydantic

from grader.questions.base import FULL, NONE, Flag, Label, Mistake, Part, Typed, Values, made
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES, MAX_TEXT
from grader.questions.quoting import literal

# What phones and word processors put in place of what was typed.
_TYPOGRAPHY = str.maketrans("‘’“”−‐‑–—", "''\"\"-----")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # 1 2 is not 12
_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])")  # nor is 1-2


class Text(Part):
    kind: Literal["text"]
    answer: Label
    accept: tuple[Label, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    mistakes: tuple[Mistake[Label], ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    exact: Flag = False

    def section(self, layout: Layout) -> Section:
        instruction = "Case and spacing count." if self.exact else ""
        return Section(self.prompt, instruction, (Field(layout.field(), "text"),))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        if len(typed[0]) > MAX_TEXT:
            return SectionMarking(NONE)
        given = self._essence(typed[0])
        if given in map(self._essence, (self.answer, *self.accept)):
            return SectionMarking(FULL)
        return made(NONE, [each for each in self.mistakes if self._essence(each.answer) == given])

    def right(self, layout: Layout) -> Typed:
        return (self.answer,)

    def words(self, layout: Layout, typed: Typed) -> str:
        return literal(typed[0])

    def key(self, layout: Layout) -> str:
        others = f" (also accepted: {', '.join(self.accept)})" if self.accept else ""
        return literal(self.answer + others)

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        return ((mistake.name, (mistake.answer,)) for mistake in self.mistakes)

    def _essence(self, text: str) -> str:
        if self.exact:
            return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
        return _HYPHEN.sub("", _SPACE.sub("", " ".join(text.split()))).removesuffix(".")
