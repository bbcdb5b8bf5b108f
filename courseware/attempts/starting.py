"""Starting an attempt.

The questions are drawn before the transaction, to keep it short. Under its locks all that the
start rested on is read again, and if any of it has changed meanwhile, the start begins anew.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.utils.crypto import constant_time_compare

from courseware.assessments.models import Assessment, Item
from courseware.assessments.timetable import timetable_of
from courseware.assessments.windows import Window
from courseware.attempts import ending
from courseware.attempts.clock import Clock
from courseware.attempts.dealing import confirm, draw
from courseware.attempts.models import Attempt
from courseware.courses.models import Enrolment
from courseware.courses.people import LEFT
from courseware.locks import locking
from courseware.prepared import Prepared, insert, together
from courseware.refusal import Refused
from courseware.storable import storable

_made = Prepared(lambda work, by: Attempt.objects.filter(assessment=work, student=by), int, int)
_terms = Prepared(
    lambda work: Assessment.objects.filter(id=work).values_list("published", "rules"), int
)
_items = Prepared(lambda work: Item.objects.filter(assessment=work, task=None), int)
_item_ids = Prepared(
    lambda work: Item.objects.filter(assessment=work, task=None).values_list("id"), int
)
_place = Prepared(
    lambda who: Enrolment.objects.filter(id=who).values_list("active", "time_factor"), int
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


def _still_holds(
    assessment: Assessment, student: Enrolment, made: list[Attempt], window: Window, now: datetime
) -> bool:
    _, _, terms, items, place, found = together(
        locking(Assessment, assessment.id, shared=True),
        locking(Enrolment, student.id),
        _terms.given(assessment.id),
        _item_ids.given(assessment.id),
        _place.given(student.id),
        _made.given(assessment.id, student.id),
    )
    if not place or not place[0][0]:
        raise Refused(LEFT)
    return (
        terms == [(assessment.published, assessment.rules)]
        and items == [(item.id,) for item in assessment.question_items]
        and place == [(True, student.time_factor)]
        and [(a.id, a.handed_in) for a in found] == [(a.id, a.handed_in) for a in made]
        and timetable_of(assessment, student).current(assessment, student, now) == window
    )


def start(
    assessment: Assessment,
    student: Enrolment,
    now: datetime,
    code: str = "",
    begun: Callable[[Attempt], None] = lambda attempt: None,
) -> Attempt:
    """Start an attempt, or return the one under way: a second click or computer changes nothing.

    `begun` is called with a new attempt in the transaction that stores it.
    """
    made, items = together(_made.given(assessment.id, student.id), _items.given(assessment.id))
    made, assessment.question_items = ending.settled(made, now), items
    if under_way := [attempt for attempt in made if not attempt.handed_in]:
        return under_way[0]
    window = timetable_of(assessment, student).current(assessment, student, now)
    if window is None or obstacle(assessment, window, made, now):
        raise Refused(obstacle(assessment, window, made, now))
    if not constant_time_compare(
        storable(code).strip().lower(), assessment.policy.access_code.lower()
    ):
        raise Refused("That access code is wrong. Your instructor gives it out at the start.")
    attempt = new_attempt(assessment, student, window, len(made) + 1, now)
    slots = draw(assessment, student, attempt.number)
    with transaction.atomic():
        if _still_holds(assessment, student, made, window, now):
            confirm(assessment, slots)
            attempt.save()
            for slot in slots:
                slot.attempt = attempt
            insert(*slots)
            begun(attempt)
            return attempt
        assessment = Assessment.objects.get(id=assessment.id)
        student = Enrolment.objects.get(id=student.id)
    return start(assessment, student, now, code, begun)
