"""Items to put in order, by giving each a position."""

from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Literal, Self

import pydantic

from grader.questions.base import FULL, NONE, Markdown, Part, Scoring, Typed, Values
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.faults import require_distinct
from grader.questions.layout import Layout, options, picked_one
from grader.questions.limits import MAX_ENTRIES
from grader.questions.quoting import bullets, numbered


class Ordering(Part):
    kind: Literal["ordering"]
    items: tuple[Markdown, ...] = pydantic.Field(min_length=2, max_length=MAX_ENTRIES)
    scoring: Scoring = "partial"

    @pydantic.model_validator(mode="after")
    def _items_differ(self) -> Self:
        require_distinct(self.items, "items")
        return self

    def section(self, layout: Layout) -> Section:
        positions = options([str(place + 1) for place in range(len(self.items))])
        fields = [
            Field(layout.field(place), "select", item, positions)
            for place, item in enumerate(layout.shuffled(self.items))
        ]
        return Section(self.prompt, "Give each its position, from 1 for the first.", tuple(fields))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        """Counting pairs lets one misplaced item cost little, though it shifts all the others."""
        given = self._positions(layout, typed)
        pairs = list(combinations([given[item] for item in self.items if item in given], 2))
        right, wrong = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
        total = comb(len(self.items), 2)
        if right == total:
            return SectionMarking(FULL)
        credit = NONE if self.scoring == "all" else Fraction(max(right - wrong, 0), total)
        return SectionMarking(credit, f"Pairs of items in the right order: {right} of {total}.")

    def right(self, layout: Layout) -> Typed:
        return tuple(str(self.items.index(item)) for item in layout.shuffled(self.items))

    def words(self, layout: Layout, typed: Typed) -> str:
        given = sorted((place, item) for item, place in self._positions(layout, typed).items())
        if [place for place, _ in given] == list(range(len(given))):
            return numbered(item for _, item in given)
        return bullets(f"Position {place + 1}: {item}" for place, item in given)

    def clash(self, typed: Typed) -> dict[int, str]:
        return {
            place: "Another item has this position."
            for place, text in enumerate(typed)
            if text and typed.count(text) > 1
        }

    def _positions(self, layout: Layout, typed: Typed) -> dict[str, int]:
        return {
            item: place
            for item, text in zip(layout.shuffled(self.items), typed, strict=True)
            if (place := picked_one(text, len(self.items))) is not None
        }
