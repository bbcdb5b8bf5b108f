"""One number, within a tolerance."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Literal, Self

import pydantic

from grader.questions import formula
from grader.questions.base import FULL, NONE, Mistake, Part, Prose, Real, Typed, Values
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES
from grader.questions.numbers import value_of
from grader.questions.rules import Rule, ruled
from grader.questions.tolerance import Tolerance, written

_FOLLOWS = "This follows from your earlier answers, so it earns the credit."


class NumberRule(Rule):
    answer: Real | None = None  # without one, any number fits
    absolute: Annotated[Real, pydantic.Field(ge=0)] | None = None

    def tolerance(self, usual: Tolerance) -> Tolerance:
        return usual if self.absolute is None else Tolerance(absolute=self.absolute)


class Number(Tolerance, Part):
    kind: Literal["number"]
    answer: Real
    accept: tuple[Real, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    mistakes: tuple[Mistake[Real], ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    rules: tuple[NumberRule, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    if_right: Prose = ""
    follow: str = pydantic.Field("", max_length=formula.MAX_FORMULA)

    @pydantic.model_validator(mode="after")
    def _key_can_be_typed(self) -> Self:
        for key in (self.answer, *self.accept):
            self.require_reachable(key)
        for rule in self.rules:
            if rule.answer is not None:
                rule.tolerance(self).require_reachable(rule.answer)
        return self

    def section(self, layout: Layout) -> Section:
        field = Field(layout.field(), "number", unit=self.unit)
        return Section(self.prompt, f"Give your answer {self.precision()}.", (field,))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        value = value_of(typed[0], self.unit)
        if value is None:
            return SectionMarking(NONE, "This could not be read as a number.")
        if self.is_key(value):
            return SectionMarking(FULL, self.if_right)
        followed = formula.evaluate(self.follow, earlier) if self.follow else None
        if followed is not None and self.matches(value, followed):
            return SectionMarking(FULL, _FOLLOWS)
        found = [mistake for mistake in self.mistakes if self.matches(value, mistake.answer)]
        fitting = [
            rule
            for rule in self.rules
            if rule.answer is None or rule.tolerance(self).accepts(value, rule.answer)
        ]
        return ruled(fitting, found if found or fitting else self._slips(value))

    def is_key(self, value: Fraction) -> bool:
        return any(self.accepts(value, key) for key in (self.answer, *self.accept))

    def right(self, layout: Layout) -> Typed:
        return (self.rounded(self.answer),)

    def words(self, layout: Layout, typed: Typed) -> str:
        return self.number_words(typed[0])

    def key(self, layout: Layout) -> str:
        more = [r.answer for r in self.rules if r.credit == 1 and r.answer is not None]
        keys = (self.answer, *self.accept, *more)
        first, *others = dict.fromkeys(map(self.key_words, keys))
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
        elif self.unit == "%" and 0 < value <= 1 and self.is_key(value * 100):
            name, advice = "100 times too small", "Give it in per cent: 25 for a quarter."
        else:
            return []
        return [Mistake[Real](name=name, answer=self.answer, feedback=advice)]


def named_value(name: str, typed: str, unit: str) -> Values:
    value = value_of(typed, unit)
    with suppress(OverflowError):
        if value is not None:
            return {name: float(value)}
    return {}
