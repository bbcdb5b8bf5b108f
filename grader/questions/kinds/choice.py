"""One option out of several."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import pydantic

from grader.questions.base import (
    FULL,
    NONE,
    Declared,
    Flag,
    Label,
    Markdown,
    Part,
    Prose,
    Real,
    Typed,
    Values,
    exact,
)
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.faults import require_distinct
from grader.questions.layout import Layout, options, picked_one
from grader.questions.limits import MAX_ENTRIES


class Offer(Declared):
    """An option as its author declares it, with what it is worth."""

    text: Markdown
    right: Flag = False
    credit: Annotated[Real, pydantic.Field(ge=-1, le=1)] = 0.0
    feedback: Prose = ""
    mistake: Label | None = None
    last: Flag = False

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: Any) -> Any:
        return data if isinstance(data, dict | Offer) else {"text": data}

    @pydantic.model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.right and self.mistake:
            raise ValueError("a right option can't be a mistake")
        return self


class Offering(Part):
    """What choice and multi-select share."""

    options: tuple[Offer, ...] = pydantic.Field(min_length=2, max_length=MAX_ENTRIES)
    shuffle: Flag = True

    @pydantic.model_validator(mode="after")
    def _options_differ(self) -> Self:
        require_distinct((offer.text for offer in self.options), "options")
        return self

    def pinned(self) -> tuple[str, ...]:
        return tuple([offer.text for offer in self.options if offer.last or not self.shuffle])

    def offers(self, layout: Layout) -> list[Offer]:
        """In the order of the page."""
        by_text = {offer.text: offer for offer in self.options}
        pinned = self.pinned()
        loose = layout.shuffled([text for text in by_text if text not in pinned])
        return [by_text[text] for text in (*loose, *pinned)]

    def fields(self, layout: Layout, control: Literal["radio", "checkbox"]) -> tuple[Field]:
        labels = [offer.text for offer in self.offers(layout)]
        return (Field(layout.field(), control, "", options(labels)),)

    def right(self, layout: Layout) -> Typed:
        offers = self.offers(layout)
        return (",".join(str(place) for place, offer in enumerate(offers) if offer.right),)


class Choice(Offering):
    kind: Literal["choice"]

    @pydantic.model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if (count := sum(offer.right for offer in self.options)) != 1:
            raise ValueError(f"exactly one option must be right, not {count}")
        if any(offer.credit < 0 or (offer.right and offer.credit) for offer in self.options):
            raise ValueError("credit is for wrong options, from 0 to 1")
        return self

    def section(self, layout: Layout) -> Section:
        return Section(self.prompt, "Choose one.", self.fields(layout, "radio"))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        offer = self._chosen(layout, typed)
        if offer is None:
            return SectionMarking(NONE)
        credit = FULL if offer.right else exact(offer.credit)
        return SectionMarking(credit, offer.feedback, (offer.mistake,) if offer.mistake else ())

    def words(self, layout: Layout, typed: Typed) -> str:
        offer = self._chosen(layout, typed)
        return offer.text if offer else ""

    def key(self, layout: Layout) -> str:
        others = [offer.text for offer in self.options if offer.credit == 1]
        return "\n\nAlso accepted:\n\n".join([super().key(layout), *others])

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        for place, offer in enumerate(self.offers(layout)):
            if offer.mistake:
                yield offer.mistake, (str(place),)

    def _chosen(self, layout: Layout, typed: Typed) -> Offer | None:
        place = picked_one(typed[0], len(self.options))
        return None if place is None else self.offers(layout)[place]
