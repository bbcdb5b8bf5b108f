"""What staff do while an exam runs. Each act goes into the log of the attempts that it touches."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware.assessments.models import Assessment, Sitting
from courseware.attempts import ending, timing
from courseware.attempts.models import Attempt, Event
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.invigilation import networks
from courseware.invigilation.models import Conditions, Device
from courseware.locks import lock
from courseware.prepared import insert
from courseware.refusal import Refused

MAX_ANNOUNCEMENTS = 20  # on show in one sitting


def conditions_of(exam: Assessment) -> Conditions:
    return Conditions.objects.filter(assessment=exam).first() or Conditions(assessment=exam)


def _locked_conditions(exam: Assessment) -> Conditions:
    lock(exam)
    return conditions_of(exam)


def attempts_in(exam: Assessment, sitting: Sitting | None) -> QuerySet[Attempt]:
    return exam.attempts.filter(sitting=sitting) if sitting else exam.attempts.all()


def _log_to_all(attempts: QuerySet[Attempt], what: str, now: datetime) -> None:
    under_way = attempts.filter(handed_in=None).values_list("id", flat=True)
    insert(*(Event(attempt_id=each, what=what, at=now) for each in under_way))


@transaction.atomic
def set_conditions(
    by: Enrolment,
    exam: Assessment,
    now: datetime,
    open_book: bool = False,
    room: str = "",
    approve_devices: bool = False,
) -> None:
    conditions = _locked_conditions(exam)
    conditions.open_book, conditions.approve_devices = open_book, approve_devices
    conditions.networks = networks.tidied(room)
    conditions.save()
    if not approve_devices:
        waiting = Device.objects.filter(attempt__assessment=exam, state=Device.State.WAITING)
        waiting.update(state=Device.State.ALLOWED)
    words = (
        f"{'open' if open_book else 'closed'}-book, from {conditions.networks or 'any network'}, "
        f"with {'approval' if approve_devices else 'no approval'} for a second device"
    )
    _log_to_all(exam.attempts.all(), f"{by} made the exam {words}", now)
    audit.record(by, f"Made {exam} {words}")


def announcements_in(exam: Assessment, sitting: Sitting | None) -> list[dict[str, object]]:
    heard = (None, sitting and sitting.id)
    return [each for each in conditions_of(exam).announcements if each["sitting"] in heard]


@transaction.atomic
def announce(
    by: Enrolment, exam: Assessment, sitting: Sitting | None, text: str, now: datetime
) -> None:
    conditions, shown = _locked_conditions(exam), announcements_in(exam, sitting)
    if shown and shown[-1]["text"] == text:  # a second click
        return
    if len(shown) >= MAX_ANNOUNCEMENTS:
        raise Refused(f"At most {MAX_ANNOUNCEMENTS} announcements can be shown. Take one down.")
    made = {"at": now.isoformat(), "text": text, "sitting": sitting and sitting.id}
    conditions.announcements.append(made)
    conditions.save()
    _log_to_all(attempts_in(exam, sitting), f"{by} announced: {text}", now)
    audit.record(by, f"Announced in {exam}: {text}")


@transaction.atomic
def take_down(by: Enrolment, exam: Assessment, at: str, now: datetime) -> None:
    conditions = _locked_conditions(exam)
    for gone in [each for each in conditions.announcements if each["at"] == at]:
        conditions.announcements.remove(gone)
        heard = attempts_in(exam, exam.sittings.filter(id=gone["sitting"] or 0).first())
        _log_to_all(heard, f"{by} took down the announcement: {gone['text']}", now)
        audit.record(by, f"Took down an announcement in {exam}: {gone['text']}")
    conditions.save()


def add_time(
    by: Enrolment, attempts: QuerySet[Attempt], minutes: int, why: str, now: datetime
) -> int:
    """An attempt whose time has already run out stays ended: that takes a reopening."""
    ending.expire_overdue(attempts, now)
    timed = attempts.filter(handed_in=None).exclude(deadline=None)
    with transaction.atomic():
        if not (one := timed.first()):
            raise Refused("No time was added: no attempt with a time limit is under way.")
        count = timing.add_time(timed, 60 * minutes, now, f"{why} ({by})")
        whom = one.student if count == 1 else f"{count} students"
        audit.record(by, f"Added {minutes} minutes to {one.assessment} for {whom}", why)
    return count


@transaction.atomic
def hand_in(by: Enrolment, attempt: Attempt, why: str, now: datetime) -> None:
    lock(attempt)
    if Attempt.objects.get(id=attempt.id).handed_in:
        raise Refused("This attempt has already ended.")
    Event.objects.create(attempt=attempt, what=f"{by} ended the attempt: {why}", at=now)
    ending.hand_in(attempt.id, now, Attempt.Ending.STAFF)
    audit.record(by, f"Handed in {attempt.assessment} for {attempt.student}", why)


@transaction.atomic
def reopen(by: Enrolment, attempt: Attempt, minutes: int, why: str, now: datetime) -> None:
    lock(attempt.student)
    ending.settled([attempt], now)
    timing.reopen(attempt.id, minutes, now, f"{why} ({by})")
    audit.record(by, f"Reopened {attempt.assessment} for {attempt.student}", why)
