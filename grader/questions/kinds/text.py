"""A word or a short phrase."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

import pydantic

from grader.questions.base import FULL, NONE, Flag, Label, Mistake, Part, Prose, Typed, Values
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES, MAX_TEXT
from grader.questions.quoting import literal
from grader.questions.rules import WILDCARD, Rule, fits, ruled, unescaped

# What phones and word processors put in place of what was typed.
_TYPOGRAPHY = str.maketrans("‘’“”−‐‑–—", "''\"\"-----")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # 1 2 is not 12
# Nor is 1-2, and 1e-3 is not 1e3.
_HYPHEN = re.compile(r"(?<=\w)-(?=[^\W\d])|(?<=[^\W\d])(?<!\d[^\W\d])-(?=\d)")


class TextRule(Rule):
    answer: Label  # in which * stands for any text


class Text(Part):
    kind: Literal["text"]
    answer: Label
    accept: tuple[Label, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    mistakes: tuple[Mistake[Label], ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    rules: tuple[TextRule, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    if_right: Prose = ""
    exact: Flag = False

    def section(self, layout: Layout) -> Section:
        instruction = "Case and spacing count." if self.exact else ""
        return Section(self.prompt, instruction, (Field(layout.field(), "text"),))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        if len(typed[0]) > MAX_TEXT:
            return SectionMarking(NONE)
        given = self._essence(typed[0])
        if given in map(self._essence, (self.answer, *self.accept)):
            return SectionMarking(FULL, self.if_right)
        found = [each for each in self.mistakes if self._essence(each.answer) == given]
        return ruled((rule for rule in self.rules if self._fits(rule.answer, typed[0])), found)

    def right(self, layout: Layout) -> Typed:
        return (self.answer,)

    def words(self, layout: Layout, typed: Typed) -> str:
        return literal(typed[0])

    def key(self, layout: Layout) -> str:
        more = [*self.accept, *(unescaped(rule.answer) for rule in self.rules if rule.credit == 1)]
        more = [each for each in more if each != self.answer]
        others = f" (also accepted: {', '.join(more)})" if more else ""
        return literal(self.answer + others)

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        return ((mistake.name, (mistake.answer,)) for mistake in self.mistakes)

    def _fits(self, pattern: str, text: str) -> bool:
        """Beside a wildcard a space counts, so that "* not *" does not fit "another"."""
        if not WILDCARD.search(pattern):
            return self._essence(unescaped(pattern)) == self._essence(text)
        pattern, text = self._folded(pattern), self._folded(text)
        return fits(pattern, text) or (not self.exact and fits(pattern, text.removesuffix(".")))

    def _folded(self, text: str) -> str:
        if self.exact:
            return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
        return " ".join(text.split())

    def _essence(self, text: str) -> str:
        text = self._folded(text)
        return text if self.exact else _HYPHEN.sub("", _SPACE.sub("", text)).removesuffix(".")
