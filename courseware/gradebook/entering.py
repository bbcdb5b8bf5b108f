"""Typing marks into a column. Each change names the revision that it replaces."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from courseware import locks
from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import typed
from courseware.gradebook.columns import Column, columns_of
from courseware.gradebook.models import TypedMark
from courseware.gradebook.reading import text_of
from courseware.gradebook.typed import Typed, Value
from courseware.prepared import insert
from courseware.refusal import Refused

MAX_REASON = 500
NAMED = 10  # changes that the audit trail spells out; a cell's history has them all


@dataclass(frozen=True)
class Change:
    student: Enrolment
    value: Value | None  # None clears the cell
    replaces: int


class Conflict(Refused):
    def __init__(self, theirs: dict[int, Typed]) -> None:
        super().__init__(
            f"Somebody else changed {len(theirs)} of these marks meanwhile, so nothing was saved."
        )
        self.theirs = theirs  # by student


def standing(column: Column, students: Sequence[Enrolment]) -> dict[int, Typed]:
    """What each of the students has typed for them now."""
    source = column.source
    found = (
        typed.standing(students, assessments=[source])
        if isinstance(source, Assessment)
        else typed.standing(students, columns=[source])
    )
    return {student.id: found.get((student.id, column.key), Typed()) for student in students}


def _summary(changes: Sequence[Change], before: dict[int, Typed]) -> str:
    told = [
        f"{change.student} from {text_of(before[change.student.id].value) or 'nothing typed'} "
        f"to {text_of(change.value) or 'nothing typed'}"
        for change in changes[:NAMED]
    ]
    rest = len(changes) - len(told)
    return "; ".join(told) + (f"; and {rest} more" if rest else "")


def _require_as_read(course: Course, column: Column, students: Sequence[Enrolment]) -> None:
    """The marks were checked against a column and a class that were read before the lock."""
    same = assessments_of(course).filter(slug=column.key)
    if (column.key, column.possible) not in [(c.key, c.possible) for c in columns_of(course, same)]:
        raise Refused(f"{column.title} has just been changed or removed. Nothing was saved.")
    present = set(course.enrolments.filter(active=True).values_list("id", flat=True))
    if gone := next((each for each in students if each.active and each.id not in present), None):
        raise Refused(f"{gone} has just been dropped or merged. Nothing was saved.")


@transaction.atomic
def enter(by: Enrolment, column: Column, changes: Sequence[Change], reason: str = "") -> int:
    """Save all of the changes or none, and return how many cells changed."""
    locks.lock(by.course)
    _require_as_read(by.course, column, [change.student for change in changes])
    before = standing(column, [change.student for change in changes])
    changes = [change for change in changes if change.value != before[change.student.id].value]
    if stale := [c.student.id for c in changes if c.replaces != before[c.student.id].revision]:
        raise Conflict({student_id: before[student_id] for student_id in stale})
    if not changes:
        return 0
    if not (reason := reason.strip()) and not column.is_hand_entered:
        raise Refused("Give a reason for overriding an assessment's marks. Nothing was saved.")
    place = {"column_id" if column.is_hand_entered else "assessment_id": column.source.id}
    now = timezone.now()
    marks = (
        TypedMark(
            student_id=change.student.id,
            value="" if change.value is None else str(change.value),
            reason=reason,
            at=now,
            by_id=by.user_id,
            **place,
        )
        for change in changes
    )
    insert(*marks)
    audit.record(by, f"Typed marks for {column.title}: {_summary(changes, before)}", reason)
    return len(changes)
