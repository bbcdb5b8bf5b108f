"""Changing the time that attempts have."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware.assessments.models import Purpose
from courseware.assessments.timetable import Timetable
from courseware.attempts.clock import Clock
from courseware.attempts.models import Attempt, Event
from courseware.courses.models import Course, Enrolment
from courseware.jobs.queue import brief_transaction
from courseware.locks import lock_all, lock_id
from courseware.prepared import insert, update_all
from courseware.refusal import Refused


def _reset(changes: list[tuple[Attempt, Clock]], what: str, now: datetime) -> None:
    """One statement for them all, since a whole room's saves wait while this writes."""
    for attempt, clock in changes:
        attempt.set_clock(clock)
    update_all([attempt for attempt, _ in changes], "clock_data", "deadline")
    insert(*(Event(attempt_id=attempt.id, what=what, at=now) for attempt, _ in changes))


def _under_way(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    return (
        attempts.filter(handed_in=None).select_for_update(no_key=True, of=["self"]).order_by("id")
    )


@brief_transaction()
def add_time(attempts: QuerySet[Attempt], seconds: float, at: datetime, why: str) -> int:
    """Lengthen the section that each attempt under way is in at that moment."""
    found = _under_way(attempts).only("clock_data", "assessment", "student", "sitting")
    changes = [(attempt, attempt.clock.adding(seconds, at.timestamp())) for attempt in found]
    _reset(changes, f"{seconds / 60:.3g} minutes added: {why}", at)
    return len(changes)


@brief_transaction()
def follow_timetable(course: Course, attempts: QuerySet[Attempt], now: datetime) -> None:
    """Bring attempts under way into line with changed rules, extensions or extra time."""
    lock_all(attempts.filter(handed_in=None))  # first, so that each student is read afterwards
    found = list(_under_way(attempts).select_related("student"))
    assessments = course.assessments.in_bulk({attempt.assessment_id for attempt in found})
    timetable = Timetable(course, list(assessments.values()), [a.student for a in found])
    changes = []
    for attempt in found:
        assessment, clock = assessments[attempt.assessment_id], attempt.clock
        window = timetable.of_sitting(assessment, attempt.student, attempt.sitting_id)
        last = window.last.timestamp() if window.last else None
        new = replace(clock.limited(window.limits, now.timestamp()), last=last)
        if new != clock:
            changes.append((attempt, new))
    _reset(changes, "Its times changed with the assessment's", now)


@transaction.atomic
def reopen(attempt_id: int, minutes: int, now: datetime, why: str) -> Attempt:
    """Let the student go on with the last section, for at least this long."""
    lock_id(Enrolment, Attempt.objects.values_list("student", flat=True).get(id=attempt_id))
    attempt = Attempt.objects.select_for_update(no_key=True).get(id=attempt_id)
    if attempt.assessment.purpose == Purpose.PROJECT:
        raise Refused("A project is reopened by giving an extension.")
    later = Attempt.objects.filter(assessment=attempt.assessment_id, student=attempt.student_id)
    if not attempt.handed_in or later.filter(number__gt=attempt.number).exists():
        raise Refused("Only a student's latest attempt can be reopened, once it has ended.")
    if attempt.ending == Attempt.Ending.PAPER:
        raise Refused("This attempt is on paper, so it can't be reopened online.")
    clock = attempt.clock.reopening(60 * minutes, now.timestamp())
    attempt.handed_in = attempt.stopped = attempt.worked_until = attempt.share = None
    attempt.ending, attempt.receipt, attempt.waiting = "", "", False
    attempt.save()
    _reset([(attempt, clock)], f"Reopened: {why}", now)
    return attempt
