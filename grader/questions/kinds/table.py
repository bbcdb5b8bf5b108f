"""A table of numbers, such as a confusion matrix."""

from collections.abc import Iterator
from itertools import chain, product
from typing import Annotated, Literal, Self

import pydantic

from grader.questions.base import (
    NONE,
    Markdown,
    Mistake,
    Part,
    Real,
    Scoring,
    Typed,
    Values,
    counted,
    made,
)
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.faults import require_distinct
from grader.questions.kinds.number import named_value
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES, MAX_SIDE
from grader.questions.numbers import value_of
from grader.questions.quoting import grid
from grader.questions.tolerance import Tolerance

Headings = Annotated[tuple[Markdown, ...], pydantic.Field(min_length=1, max_length=MAX_SIDE)]
Matrix = tuple[tuple[Real, ...], ...]


class Table(Tolerance, Part):
    kind: Literal["table"]
    rows: Headings
    columns: Headings
    answer: Matrix
    accept: tuple[Matrix, ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    mistakes: tuple[Mistake[Matrix], ...] = pydantic.Field((), max_length=MAX_ENTRIES)
    scoring: Scoring = "partial"

    @pydantic.model_validator(mode="after")
    def _tables_fit(self) -> Self:
        require_distinct(self.rows, "rows")
        require_distinct(self.columns, "columns")
        height, width = len(self.rows), len(self.columns)
        for matrix in (self.answer, *self.accept, *(each.answer for each in self.mistakes)):
            if [len(row) for row in matrix] != [width] * height:
                raise ValueError(f"every answer must be {height} lists of {width} numbers")
        for key in chain(*self.answer, *chain(*self.accept)):
            self.require_reachable(key)
        return self

    def section(self, layout: Layout) -> Section:
        fields = [
            Field(layout.field(place), "number", f"{row}, {column}", unit=self.unit)
            for place, (row, column) in enumerate(product(self.rows, self.columns))
        ]
        instruction = f"Give each value {self.precision()}."
        return Section(self.prompt, instruction, tuple(fields), self.rows, self.columns)

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        values = [value_of(text, self.unit) for text in typed]
        right = max(
            sum(map(self.accepts, values, chain(*key), strict=True))
            for key in (self.answer, *self.accept)
        )
        marking = counted(right, len(values), self.scoring)
        found = [
            mistake
            for mistake in self.mistakes
            if right < len(values)
            and all(map(self.matches, values, chain(*mistake.answer), strict=True))
        ]
        return made(marking.credit or NONE, found) if found else marking

    def right(self, layout: Layout) -> Typed:
        return tuple(map(self.rounded, chain(*self.answer)))

    def words(self, layout: Layout, typed: Typed) -> str:
        return self._grid(map(self.number_words, typed))

    def key(self, layout: Layout) -> str:
        keys = (self._grid(map(self.key_words, chain(*key))) for key in (self.answer, *self.accept))
        return "\n\nAlso accepted:\n\n".join(dict.fromkeys(keys))

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        for mistake in self.mistakes:
            spellings = zip(*map(self.spellings, chain(*mistake.answer)), strict=True)
            for typed in dict.fromkeys(spellings):
                yield mistake.name, typed

    def values(self, typed: Typed) -> Values:
        found: dict[str, float] = {}
        for place, text in enumerate(typed):
            row, column = divmod(place, len(self.columns))
            found.update(named_value(f"{self.name}[{row}][{column}]", text, self.unit))
        return found

    def key_values(self) -> Values:
        return self.values(tuple(map(repr, chain(*self.answer))))

    def _grid(self, cells: Iterator[str]) -> str:
        rows = [[row, *(next(cells) for _ in self.columns)] for row in self.rows]
        return grid(["", *self.columns], rows)
