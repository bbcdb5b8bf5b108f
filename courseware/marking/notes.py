"""What a marker said of an answer, as its student and staff read it."""

from dataclasses import dataclass
from fractions import Fraction

from courseware.attempts.models import Slot
from courseware.marking import rubrics


@dataclass(frozen=True)
class Note:
    section: int
    lines: list[rubrics.Line]
    adjustment: Fraction  # in points
    comment: str


def notes(slot: Slot) -> list[Note]:
    """A criterion shows whether or not it was met. Deductions and comments show where ticked."""
    found = []
    for verdict in slot.verdicts.select_related("rubric") if slot.awarded else ():
        if rubrics.stands(verdict, slot):
            out_of = rubrics.worth(slot, verdict.section)
            lines = rubrics.lines(verdict.rubric, slot, verdict.ticked, out_of)
            listed = [line for line in lines if line.ticked or line.points > 0]
            found.append(
                Note(verdict.section, listed, verdict.adjustment * out_of, verdict.comment)
            )
    return found
