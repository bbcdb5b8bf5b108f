"""Reading what staff typed into cells. Every entry is kept, and the latest stands."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from django.db.models import Q

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import FEW
from courseware.courses.models import Enrolment
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.models import HandColumn, TypedMark, hand_key

Value = Fraction | Literal[State.MISSING, State.EXCUSED]


class Typed(NamedTuple):
    revision: int = 0
    value: Value | None = None  # None leaves the cell to the work itself


@lru_cache(maxsize=4096)
def value_of(stored: str) -> Value | None:
    if stored == State.MISSING:
        return State.MISSING
    if stored == State.EXCUSED:
        return State.EXCUSED
    return Fraction(stored) if stored else None


def cell_of(value: Value, possible: Fraction) -> Cell:
    if isinstance(value, State):
        return Cell(value, possible, typed=True)
    return Cell(State.MARKED, possible, value, typed=True)


def standing(
    students: Sequence[Enrolment],
    assessments: Sequence[Assessment] = (),
    columns: Sequence[HandColumn] = (),
) -> dict[tuple[int, str], Typed]:
    """By the student's id and the column's key."""
    slugs = {assessment.id: assessment.slug for assessment in assessments}
    marks = TypedMark.objects.filter(Q(assessment__in=assessments) | Q(column__in=columns))
    if len(students) <= FEW:
        marks = marks.filter(student__in=students)
    rows = marks.values_list("id", "student", "assessment", "column", "value")
    return {
        (student, slugs.get(assessment) or hand_key(column)): Typed(revision, value_of(value))
        for revision, student, assessment, column, value in rows
    }
