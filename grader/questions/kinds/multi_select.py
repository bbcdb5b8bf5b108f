"""Any number of options out of several."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, Self

from pydantic import model_validator

from grader.questions.base import FULL, NONE, Typed, Values, exact
from grader.questions.contract import Section, SectionMarking
from grader.questions.kinds.choice import Offer, Offering
from grader.questions.layout import Layout, picked
from grader.questions.quoting import bullets

_INSTRUCTIONS = {
    "partial": "Tick all that apply. A wrong tick cancels a right one.",
    "all": "Tick all that apply. Only the whole right set earns credit.",
    "weights": "Tick all that apply. A wrong tick may cost credit.",
}


class MultiSelect(Offering):
    kind: Literal["multi-select"]
    scoring: Literal["partial", "all", "weights"] = "partial"

    @model_validator(mode="after")
    def _can_earn_full_credit(self) -> Self:
        keys = [offer for offer in self.options if offer.right]
        if not keys:
            raise ValueError("at least one option must be right")
        if self.scoring != "weights":
            if any(offer.credit for offer in self.options):
                raise ValueError('an option\'s credit needs scoring = "weights"')
        elif sum(offer.credit for offer in keys) < 0.99:  # 0.33 three times means thirds
            raise ValueError("the credits of the right options must add up to 1")
        return self

    def section(self, layout: Layout) -> Section:
        return Section(self.prompt, _INSTRUCTIONS[self.scoring], self.fields(layout, "checkbox"))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        ticked = self._ticked(layout, typed)
        right = sum(offer.right for offer in ticked)
        wrong, keys = len(ticked) - right, sum(offer.right for offer in self.options)
        notes = [offer.feedback for offer in ticked if offer.feedback]
        if right == keys and not wrong:
            return SectionMarking(FULL, "\n\n".join(notes))
        credit = {
            "partial": Fraction(right - wrong, keys),
            "all": NONE,
            "weights": sum((exact(offer.credit) for offer in ticked), NONE),
        }[self.scoring]
        tally = f"Right options ticked: {right} of {keys}. Wrong options ticked: {wrong}."
        names = tuple(dict.fromkeys(offer.mistake for offer in ticked if offer.mistake))
        return SectionMarking(min(max(credit, NONE), FULL), "\n\n".join([tally, *notes]), names)

    def words(self, layout: Layout, typed: Typed) -> str:
        return bullets(offer.text for offer in self._ticked(layout, typed))

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        for place, offer in enumerate(self.offers(layout)):
            if offer.mistake:
                yield offer.mistake, (f"{self.right(layout)[0]},{place}",)

    def _ticked(self, layout: Layout, typed: Typed) -> list[Offer]:
        offers = self.offers(layout)
        places = picked(typed[0], len(offers)) or []
        return sorted((offers[place] for place in places), key=lambda offer: offer.text)
