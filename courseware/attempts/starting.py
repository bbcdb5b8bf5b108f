"""Starting an attempt."""

from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.utils.crypto import constant_time_compare

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import timetable_of
from courseware.assessments.windows import Window
from courseware.attempts import ending
from courseware.attempts.clock import Clock
from courseware.attempts.dealing import confirm, draw
from courseware.attempts.models import Attempt
from courseware.courses.models import Enrolment
from courseware.prepared import Prepared, insert
from courseware.refusal import Refused

_made = Prepared(lambda work, by: Attempt.objects.filter(assessment=work, student=by), int, int)
_lock = Prepared(
    lambda who: Enrolment.objects.select_for_update().filter(id=who).values_list("id"), int
)


def attempts_left(window: Window, made: Sequence[Attempt]) -> int | None:
    """None means no limit. Each sitting has its own count."""
    if window.attempts is None:
        return None
    return max(0, window.attempts - sum(a.sitting_id == window.sitting_id for a in made))


def closed_because(assessment: Assessment, window: Window | None, now: datetime) -> str:
    """Why no work is taken now, or nothing if it is."""
    if window is None:
        return "You are not a candidate for any sitting of this exam."
    if not assessment.published or not window.has_opened(now):
        return "It has not opened yet."
    return "It has closed." if window.has_ended(now) else ""


def obstacle(
    assessment: Assessment, window: Window | None, made: Sequence[Attempt], now: datetime
) -> str:
    """Why the student can't start now, or nothing if they can."""
    if window is None or closed_because(assessment, window, now):
        return closed_because(assessment, window, now)
    if not assessment.question_count and not (assessment.task_items and assessment.is_supervised):
        return "It has no questions."
    return "You have used all your attempts." if attempts_left(window, made) == 0 else ""


def new_attempt(
    assessment: Assessment, student: Enrolment, window: Window, number: int, now: datetime
) -> Attempt:
    attempt = Attempt(
        assessment=assessment,
        student=student,
        sitting_id=window.sitting_id,
        number=number,
        started=now,
        timed=assessment.is_exam or bool(window.limits),
        wrong_penalty=Fraction(assessment.policy.wrong_penalty),
    )
    last = window.last.timestamp() if window.last else None
    attempt.set_clock(Clock(now.timestamp(), window.limits, last))
    return attempt


def start(assessment: Assessment, student: Enrolment, now: datetime, code: str = "") -> Attempt:
    """Start an attempt, or return the one under way: a second click or computer changes nothing."""
    made = ending.settled(_made(assessment.id, student.id), now)
    if made and not made[-1].handed_in:
        return made[-1]
    window = timetable_of(assessment, student).current(assessment, student, now)
    if window is None or obstacle(assessment, window, made, now):
        raise Refused(obstacle(assessment, window, made, now))
    if not constant_time_compare(code.strip().lower(), assessment.policy.access_code.lower()):
        raise Refused("That access code is wrong. Your instructor gives it out at the start.")
    attempt = new_attempt(assessment, student, window, len(made) + 1, now)
    slots = draw(assessment, student, attempt.number)
    with transaction.atomic():
        _lock(student.id)
        if parallel := _made(assessment.id, student.id)[len(made) :]:
            return parallel[0]
        confirm(assessment, slots)
        attempt.save()
        for slot in slots:
            slot.attempt = attempt
        insert(*slots)
    return attempt
