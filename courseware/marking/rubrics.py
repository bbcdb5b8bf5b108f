"""Rubrics, and the credit that ticks give.

A rubric starts as a copy of the question's own. Variants whose criteria have the same shares use
one rubric, and each shows its own wording of them, so a generator may put its numbers in the text.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256

from django.db import transaction

from courseware.attempts.models import Slot
from courseware.marking.models import Rubric, RubricItem, Verdict
from grader import questions
from grader.questions.contract import Criterion

MAX_ITEMS = 100
MAX_TEXT = 2000  # of a rubric item or a comment


@dataclass(frozen=True)
class Line:
    """A rubric item as it reads for one answer."""

    id: int
    text: str
    points: Fraction
    is_comment: bool
    ticked: bool


def fingerprint(slot: Slot) -> str:
    return sha256(repr(sorted(slot.raw.items())).encode()).hexdigest()


def stands(verdict: Verdict, slot: Slot) -> bool:
    """Whether it is about the answer as that now is."""
    return str(verdict.section) in slot.awarded and verdict.answer == fingerprint(slot)


def open_sections(slot: Slot) -> dict[int, tuple[Criterion, ...]]:
    """The answered sections that only a person can mark, with the question's criteria."""
    variant = slot.variant.parsed
    marked = questions.mark(variant, slot.seed, slot.raw).sections
    solved = questions.solution(variant, slot.seed).sections
    return {n: s.rubric for n, s in enumerate(solved) if s.rubric and marked[n].credit is None}


def worth(slot: Slot, section: int) -> Fraction:
    """The points of one section of the slot's question."""
    alone = questions.mark(slot.variant.parsed, slot.seed, {}, {section: Fraction(1)})
    points: Fraction = slot.points * alone.credit
    return points


def scale(slot: Slot, section: int) -> Fraction:
    """The points that staff type for full credit. A section worth nothing is marked out of 1."""
    return worth(slot, section) or Fraction(1)


def credit(shares: Mapping[int, Fraction], ticked: Iterable[int], adjustment: Fraction) -> Fraction:
    total = sum((shares.get(item, Fraction(0)) for item in ticked), adjustment)
    return min(max(total, Fraction(0)), Fraction(1))


def shares_of(rubric: Rubric) -> dict[int, Fraction]:
    return dict(rubric.items.values_list("id", "share"))


def reaches_full(rubric: Rubric) -> bool:
    """Whether ticks alone can earn all the points."""
    return sum(item.share for item in rubric.items.all() if item.share > 0) >= Fraction(999, 1000)


def _shape(criteria: tuple[Criterion, ...]) -> str:
    return sha256(" ".join(str(criterion.share) for criterion in criteria).encode()).hexdigest()


def rubric_for(slot: Slot, section: int, criteria: tuple[Criterion, ...]) -> Rubric:
    key = {
        "assessment_id": slot.attempt.assessment_id,
        "question_id": slot.variant.version.question_id,
        "section": section,
        "shape": _shape(criteria),
    }
    if known := Rubric.objects.filter(**key).first():
        return known
    with transaction.atomic():
        rubric, new = Rubric.objects.get_or_create(**key, defaults={"first_slot": slot})
        if new:
            RubricItem.objects.bulk_create(
                RubricItem(
                    rubric=rubric, text=criterion.text.strip(), origin=n, share=criterion.share
                )
                for n, criterion in enumerate(criteria)
            )
    return rubric


def lines(rubric: Rubric, slot: Slot, ticked: Iterable[int], out_of: Fraction) -> list[Line]:
    """What earns or loses points comes before the comments."""
    own, chosen = open_sections(slot).get(rubric.section, ()), set(ticked)
    wording = dict(enumerate(c.text for c in own)) if _shape(own) == rubric.shape else {}
    found = [
        Line(
            item.id,
            item.text if item.origin is None else wording.get(item.origin, item.text),
            item.share * out_of,
            is_comment=not item.share,
            ticked=item.id in chosen,
        )
        for item in rubric.items.all()
    ]
    return sorted(found, key=lambda line: line.is_comment)
