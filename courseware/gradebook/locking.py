"""Locking final marks, and releasing them to students."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from courseware import locks
from courseware.assessments import loading
from courseware.attempts.models import Attempt
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import totals
from courseware.gradebook.cells import State
from courseware.gradebook.columns import Layout, layout_of
from courseware.gradebook.ledger import Ledger
from courseware.gradebook.models import LockedMark
from courseware.gradebook.reading import text_of
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import enqueue
from courseware.prepared import insert
from courseware.refusal import Refused
from courseware.uncollected import uncollected

JOB = "lock_finals"
AT_ONCE = 300  # students whose marks one request may lock; more go to a worker
NAMED = 10


def _locks(students: Sequence[Enrolment]) -> QuerySet[LockedMark]:
    return LockedMark.objects.filter(student__in=students).order_by("id")


def _whose(marks: Sequence[LockedMark], count: int) -> str:
    if count > NAMED:
        return f"{count} students"
    return ", ".join(str(lock.student) for lock in marks)


def _refuse_gaps(layout: Layout) -> None:
    if layout.strays:
        raise Refused(
            f"{layout.strays[0].title} is in no category. Put it in one, or leave it out on "
            "purpose, in the marking scheme. Nothing was locked."
        )
    if layout.empty:
        raise Refused(f"{layout.empty[0].title} has no published work yet. Nothing was locked.")


class Reckoning(NamedTuple):
    marks: list[LockedMark]  # not saved
    held_up: int
    unfinished_too: bool


@uncollected()
def reckon(
    course: Course, students: Sequence[Enrolment], now: datetime, unfinished_too: bool
) -> Reckoning:
    """With `unfinished_too`, work that could still be done counts as missing.

    Work that waits for its mark always holds a student's lock up.
    """
    ledger = Ledger(course, students, now)
    _refuse_gaps(ledger.layout)
    groups = (group for group in ledger.layout.groups if not group.category.bonus)
    required = [key for group in groups for key in group.keys]
    under_way = Attempt.objects.filter(
        assessment__course=course, assessment__slug__in=required, handed_in=None
    )
    resitting = set(under_way.values_list("student", flat=True))  # an earlier mark hides these
    ready, held_up = [], 0
    for account in (each for each in map(ledger.account, students) if not each.locked):
        total, final = account.total, None if account.student.id in resitting else account.reckoned
        if unfinished_too and not total.waiting and total.cell.state is not State.EXCUSED:
            final = totals.final(ledger.layout.scheme, total)
        if final:
            ready.append(LockedMark(student=account.student, at=now, **vars(final)))
        else:
            held_up += 1
    return Reckoning(ready, held_up, unfinished_too)


@transaction.atomic
def store(by: Enrolment, found: Reckoning) -> tuple[int, int]:
    """How many marks were locked, and how many can't be yet."""
    if loading.lock(by.course).scheme != by.course.scheme:
        raise Refused("The marking scheme changed meanwhile. Nothing was locked.")
    free = set(by.course.enrolments.filter(locked_mark=None).values_list("id", flat=True))
    if new := [each for each in found.marks if each.student_id in free]:
        insert(*new)
        why = "Unfinished work counted as missing" if found.unfinished_too else ""
        audit.record(by, f"Locked the final marks of {_whose(new, len(new))}", why)
    return len(new), found.held_up


def lock(
    by: Enrolment, students: Sequence[Enrolment], now: datetime, unfinished_too: bool = False
) -> tuple[int, int]:
    return store(by, reckon(by.course, students, now, unfinished_too))


def told(locked: int, held_up: int) -> str:
    rest = f" {held_up} can't be locked yet: work is unfinished, or waits for its mark."
    return f"Locked {locked} final mark{'s' * (locked != 1)}.{rest * bool(held_up)}"


def _jobs(course: Course) -> QuerySet[Job]:
    return Job.objects.filter(kind=JOB, subject=course.id)


def _take_turn(course: Course) -> None:
    locks.lock(course)
    if _jobs(course).filter(finished=None).exists():
        raise Refused("Everybody's marks are being locked. Try again once that is done.")


@transaction.atomic
def lock_in_background(by: Enrolment, unfinished_too: bool) -> Job:
    """Of everyone. The job's details come to hold its `outcome`, or else its `refusal`."""
    _take_turn(by.course)
    _refuse_gaps(layout_of(by.course))
    details = {"by": by.id, "unfinished_too": unfinished_too}
    return enqueue(JOB, by.course_id, Priority.CONTENT, by.user_id, **details)


def job_of(course: Course, job_id: int | None) -> Job | None:
    """The one that is under way, or else the one named."""
    return _jobs(course).filter(Q(finished=None) | Q(id=job_id)).order_by("id").last()


@transaction.atomic
def set_released(by: Enrolment, students: Sequence[Enrolment], released: bool) -> int:
    _take_turn(by.course)
    changing = _locks(students).exclude(released=released)
    named = list(changing.select_related("student__user")[:NAMED])
    if count := changing.update(released=released):
        verb = "Released" if released else "Hid"
        audit.record(by, f"{verb} the final marks of {_whose(named, count)}")
    return count


@transaction.atomic
def unlock(by: Enrolment, students: Sequence[Enrolment], reason: str) -> int:
    """The audit trail keeps the marks that were locked."""
    if not reason.strip():
        raise Refused("Give a reason for unlocking. Nothing was changed.")
    _take_turn(by.course)
    if held := list(_locks(students).select_related("student__user")):
        _locks(students).delete()
        were = ", ".join(f"{lock.student} ({text_of(lock.mark)})" for lock in held)
        audit.record(by, f"Unlocked the final marks of {were}", reason)
    return len(held)
