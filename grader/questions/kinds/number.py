"""One number, within a tolerance."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Literal, Self

import pydantic

from grader.questions import formula
from grader.questions.base import FULL, NONE, Mistake, Part, Real, Typed, Values, made
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES
from grader.questions.numbers import value_of
from grader.questions.tolerance import Tolerance, written

_FOLLOWS = "This follows from your earlier answers, so it earns the credit."


class Number(Tolerance, Part):
    kind: Literal["number"]
    answer: Real
    accept: tuple[Real, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    mistakes: tuple[Mistake[Real], ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    follow: str = pydantic.Field("", max_length=formula.MAX_FORMULA)

    @pydantic.model_validator(mode="after")
    def _key_can_be_typed(self) -> Self:
        for key in (self.answer, *self.accept):
            self.require_reachable(key)
        return self

    def section(self, layout: Layout) -> Section:
        field = Field(layout.field(), "number", unit=self.unit)
        return Section(self.prompt, f"Give your answer {self.precision()}.", (field,))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        value = value_of(typed[0], self.unit)
        if value is None:
            return SectionMarking(NONE, "This could not be read as a number.")
        if self.is_key(value):
            return SectionMarking(FULL)
        followed = formula.evaluate(self.follow, earlier) if self.follow else None
        if followed is not None and self.matches(value, followed):
            return SectionMarking(FULL, _FOLLOWS)
        found = [mistake for mistake in self.mistakes if self.matches(value, mistake.answer)]
        return made(NONE, found or self._slips(value))

    def is_key(self, value: Fraction) -> bool:
        return any(self.accepts(value, key) for key in (self.answer, *self.accept))

    def right(self, layout: Layout) -> Typed:
        return (self.rounded(self.answer),)

    def words(self, layout: Layout, typed: Typed) -> str:
        return self.number_words(typed[0])

    def key(self, layout: Layout) -> str:
        first, *others = dict.fromkeys(map(self.key_words, (self.answer, *self.accept)))
        return f"{first} (also accepted: {', '.join(others)})" if others else first

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        for mistake in self.mistakes:
            for spelling in dict.fromkeys(self.spellings(mistake.answer)):
                yield mistake.name, (spelling,)

    def values(self, typed: Typed) -> Values:
        return named_value(self.name, typed[0], self.unit)

    def key_values(self) -> Values:
        return {self.name: self.answer}

    def _slips(self, value: Fraction) -> list[Mistake[Real]]:
        """The slips of notation that any question can meet."""
        key, places = written(self.answer), self.places(self.answer) or 0
        if value and any(value == round(key, fewer) for fewer in range(1, places)):
            name, advice = "rounded too far", f"Give it {self.precision()}."
        elif value and self.is_key(-value):
            name, advice = "wrong sign", "The size is right."
        elif not self.unit and 1 < value <= 100 and key and self.is_key(value / 100):
            name, advice = "100 times too large", "If you meant a percentage, type the % sign."
        else:
            return []
        return [Mistake[Real](name=name, answer=self.answer, feedback=advice)]


def named_value(name: str, typed: str, unit: str) -> Values:
    value = value_of(typed, unit)
    with suppress(OverflowError):
        if value is not None:
            return {name: float(value)}
    return {}
