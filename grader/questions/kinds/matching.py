"""Items that each take one entry of a shared list: pairs to match, or categories to sort into."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic

from grader.questions.base import Label, Markdown, Part, Scoring, Typed, Values, counted
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.faults import require_distinct
from grader.questions.layout import Layout, options, picked_one
from grader.questions.limits import MAX_ENTRIES
from grader.questions.quoting import bullets, literal


class Assigning(Part):
    instruction: ClassVar[str]
    scoring: Scoring = "partial"

    @abstractmethod
    def assigned(self) -> list[tuple[str, str]]:
        """Each item with its right entry."""

    @abstractmethod
    def entries(self) -> set[str]:
        """Each is offered once and to every item, however many items it is right for."""

    @pydantic.model_validator(mode="after")
    def _is_a_real_choice(self) -> Self:
        items = [item for item, _ in self.assigned()]
        require_distinct(items, "items")
        require_distinct(self.entries(), "entries")
        if not 2 <= len(items) <= MAX_ENTRIES:
            raise ValueError(f"give from 2 to {MAX_ENTRIES} items, not {len(items)}")
        if len(self.entries()) < 2:
            raise ValueError("give at least two different entries to choose from")
        return self

    def section(self, layout: Layout) -> Section:
        offered = options(layout.shuffled(self.entries()))
        fields = [
            Field(layout.field(place), "select", item, offered)
            for place, item in enumerate(self._items(layout))
        ]
        return Section(self.prompt, self.instruction, tuple(fields))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        right = sum(map(str.__eq__, typed, self.right(layout), strict=True))
        return counted(right, len(typed), self.scoring)

    def right(self, layout: Layout) -> Typed:
        key, entries = dict(self.assigned()), layout.shuffled(self.entries())
        return tuple(str(entries.index(key[item])) for item in self._items(layout))

    def words(self, layout: Layout, typed: Typed) -> str:
        entries = layout.shuffled(self.entries())
        return bullets(
            f"{item} → {literal(entries[place])}"
            for item, text in sorted(zip(self._items(layout), typed, strict=True))
            if (place := picked_one(text, len(entries))) is not None
        )

    def _items(self, layout: Layout) -> list[str]:
        return layout.shuffled([item for item, _ in self.assigned()])


class Matching(Assigning):
    instruction = "Choose a match for each."
    kind: Literal["matching"]
    pairs: tuple[tuple[Markdown, Label], ...]
    distractors: tuple[Label, ...] = pydantic.Field((), max_length=MAX_ENTRIES)

    def assigned(self) -> list[tuple[str, str]]:
        return list(self.pairs)

    def entries(self) -> set[str]:
        return {entry for _, entry in self.pairs}.union(self.distractors)


def _as_pairs(categories: Any) -> Any:
    """A table as frozen pairs, by name: a JSON column need not keep the order of keys."""
    if not isinstance(categories, dict):
        raise ValueError("expected a table of lists, by the name of each category")
    return sorted(categories.items(), key=lambda pair: str(pair[0]))


class Sorting(Assigning):
    instruction = "Choose a category for each."
    kind: Literal["sorting"]
    categories: Annotated[
        tuple[tuple[Label, tuple[Markdown, ...]], ...],
        pydantic.Field(max_length=MAX_ENTRIES),
        pydantic.BeforeValidator(_as_pairs),
        pydantic.PlainSerializer(dict, return_type=dict[str, tuple[str, ...]]),
    ]

    def assigned(self) -> list[tuple[str, str]]:
        return [(item, name) for name, items in self.categories for item in items]

    def entries(self) -> set[str]:
        return {name for name, _ in self.categories}
