"""Locking final marks, and releasing them to students."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware.attempts.models import Attempt
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import totals
from courseware.gradebook.cells import State
from courseware.gradebook.columns import Layout
from courseware.gradebook.ledger import Ledger
from courseware.gradebook.models import LockedMark
from courseware.gradebook.reading import text_of
from courseware.refusal import Refused

NAMED = 10


def _locks(students: Sequence[Enrolment]) -> QuerySet[LockedMark]:
    return LockedMark.objects.filter(student__in=students)


def _whose(locks: Sequence[LockedMark]) -> str:
    if len(locks) > NAMED:
        return f"{len(locks)} students"
    return ", ".join(str(lock.student) for lock in locks)


def _refuse_gaps(layout: Layout) -> None:
    if layout.strays:
        raise Refused(
            f"{layout.strays[0].title} is in no category. Put it in one, or leave it out on "
            "purpose, in the marking scheme. Nothing was locked."
        )
    if layout.empty:
        raise Refused(f"{layout.empty[0].title} has no published work yet. Nothing was locked.")


def lock(
    by: Enrolment, students: Sequence[Enrolment], now: datetime, unfinished_too: bool = False
) -> tuple[int, int]:
    """How many marks were locked, and how many can't be yet.

    With `unfinished_too`, work that could still be done counts as missing. Work that waits for its
    mark always holds a student's lock up.
    """
    ledger = Ledger(by.course, students, now)
    _refuse_gaps(ledger.layout)
    accounts = [each for each in map(ledger.account, students) if not each.locked]
    groups = (group for group in ledger.layout.groups if not group.category.bonus)
    required = [key for group in groups for key in group.keys]
    under_way = Attempt.objects.filter(
        assessment__course=by.course, assessment__slug__in=required, handed_in=None
    )
    resitting = set(under_way.values_list("student", flat=True))  # an earlier mark hides these
    ready = []
    for account in accounts:
        total, final = account.total, None if account.student.id in resitting else account.reckoned
        if unfinished_too and not total.waiting and total.cell.state is not State.EXCUSED:
            final = totals.final(ledger.layout.scheme, total)
        if final:
            ready.append(LockedMark(student=account.student, at=now, **vars(final)))
    with transaction.atomic():
        if Course.objects.select_for_update().get(id=by.course_id).scheme != by.course.scheme:
            raise Refused("The marking scheme changed meanwhile. Nothing was locked.")
        LockedMark.objects.bulk_create(ready, ignore_conflicts=True)
        if ready:
            why = "Unfinished work counted as missing" if unfinished_too else ""
            audit.record(by, f"Locked the final marks of {_whose(ready)}", why)
    return len(ready), len(accounts) - len(ready)


@transaction.atomic
def set_released(by: Enrolment, students: Sequence[Enrolment], released: bool) -> int:
    changing = _locks(students).exclude(released=released)
    if locks := list(changing.select_related("student__user")):
        changing.update(released=released)
        verb = "Released" if released else "Hid"
        audit.record(by, f"{verb} the final marks of {_whose(locks)}")
    return len(locks)


@transaction.atomic
def unlock(by: Enrolment, students: Sequence[Enrolment], reason: str) -> int:
    """The audit trail keeps the marks that were locked."""
    if not reason.strip():
        raise Refused("Give a reason for unlocking. Nothing was changed.")
    if locks := list(_locks(students).select_related("student__user")):
        _locks(students).delete()
        were = ", ".join(f"{lock.student} ({text_of(lock.mark)})" for lock in locks)
        audit.record(by, f"Unlocked the final marks of {were}", reason)
    return len(locks)
