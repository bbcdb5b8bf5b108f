"""The invigilator's view of a sitting, from a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil

from django.db.models import Case, Count, Max, Q, QuerySet, When

from courseware.assessments.models import Assessment, Sitting
from courseware.attempts.models import HELD_BACK, Answer, Attempt, Slot
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.invigilation.models import Device


@dataclass(frozen=True)
class Seat:
    student: Enrolment
    attempt: Attempt | None = None  # their latest
    answered: int = 0
    questions: int = 0
    last_save: datetime | None = None
    held_back: int = 0
    devices: Sequence[Device] = ()
    minutes_left: int | None = None


def candidates(exam: Assessment, sitting: Sitting | None) -> QuerySet[Enrolment]:
    everyone = students(exam.course)
    return everyone.filter(sittings=sitting) if sitting and not sitting.everyone else everyone


def sitting_now(exam: Assessment, sittings: Sequence[Sitting], now: datetime) -> Sitting | None:
    """The first that is being sat or is still to close, or else the last."""
    busy = set(exam.attempts.filter(handed_in=None).values_list("sitting", flat=True))
    ahead = [each for each in sittings if each.id in busy or each.closes >= now]
    return next(iter(ahead or reversed(sittings)), None)


def head_count(people: QuerySet[Enrolment], attempts: QuerySet[Attempt]) -> dict[str, int]:
    counts = attempts.filter(student__in=people.order_by().values("id")).aggregate(
        started=Count("student", distinct=True), under_way=Count("id", filter=Q(handed_in=None))
    )
    return {
        "not_started": people.count() - counts["started"],
        "under_way": counts["under_way"],
        "ended": counts["started"] - counts["under_way"],
    }


def to_look_at(attempts: QuerySet[Attempt]) -> QuerySet[Device]:
    """Devices other than an attempt's allowed first, those that wait for approval at the top."""
    devices = Device.objects.filter(attempt__in=attempts.filter(handed_in=None))
    unusual = devices.exclude(number=1, state=Device.State.ALLOWED)
    waiting = Q(state=Device.State.WAITING)
    return unusual.select_related("attempt__student__user").order_by(
        Case(When(waiting, then=0), default=1), "-first_seen"
    )


def _minutes_left(attempt: Attempt, now: datetime) -> int | None:
    if attempt.handed_in or attempt.deadline is None:
        return None
    return max(0, ceil((attempt.deadline - now).total_seconds() / 60))


def seats(people: Sequence[Enrolment], attempts: QuerySet[Attempt], now: datetime) -> list[Seat]:
    latest = {attempt.student_id: attempt for attempt in attempts.filter(student__in=people)}
    ids = [attempt.id for attempt in latest.values()]
    slots = Slot.objects.filter(attempt__in=ids).order_by().values_list("attempt")
    progress = {
        attempt: figures
        for attempt, *figures in slots.annotate(
            answered=Count("id", filter=~Q(state=Slot.State.BLANK)),
            questions=Count("id"),
            last_save=Max("saved"),
        )
    }
    held = Answer.objects.filter(slot__attempt__in=ids, outcome__in=HELD_BACK).order_by()
    held_back = dict(held.values_list("slot__attempt").annotate(Count("id")))
    devices = defaultdict(list)
    for device in Device.objects.filter(attempt__in=ids):
        devices[device.attempt_id].append(device)

    def seat(student: Enrolment) -> Seat:
        if (attempt := latest.get(student.id)) is None:
            return Seat(student)
        answered, questions, last_save = progress.get(attempt.id, (0, 0, None))
        return Seat(
            student,
            attempt,
            answered,
            questions,
            last_save,
            held_back.get(attempt.id, 0),
            devices[attempt.id],
            _minutes_left(attempt, now),
        )

    return list(map(seat, people))
