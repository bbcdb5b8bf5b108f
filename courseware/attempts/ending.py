"""Ending an attempt: handing in, and expiry.

Answers are marked as they are saved, so ending only adds up. Expiry needs neither the browser nor
a worker: whoever next looks at an overdue attempt ends it, as of its deadline.

A request is judged by when it arrived, and may be handled after the attempt has ended. What arrived
before that ending is then added to it.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from courseware.assessments.windows import GRACE
from courseware.attempts.marking import add_up
from courseware.attempts.models import Attempt, Event, Slot
from courseware.attempts.outages import served_until
from courseware.attempts.receipts import receipt_for
from courseware.locks import lock_all
from courseware.prepared import Prepared, inserting, together, updating
from courseware.refusal import Refused

ENDING_FIELDS = ["handed_in", "stopped", "ending", "receipt", "worked_until", "share", "waiting"]

_locked = Prepared(
    lambda at: Attempt.objects.select_for_update(no_key=True).filter(id=at).order_by(), int
)
_slots = Prepared(lambda at: Slot.objects.filter(attempt=at).defer("mistakes", "awarded"), int)


def _seal(attempt: Attempt, slots: list[Slot], what: str, at: datetime) -> None:
    answers = [(slot.position, sorted(slot.raw.items())) for slot in slots]
    attempt.receipt = receipt_for(attempt.id, attempt.handed_in, answers)
    last_save = max((slot.saved for slot in slots if slot.saved), default=attempt.started)
    excused = timedelta(seconds=attempt.clock.excuses(last_save.timestamp()))
    attempt.worked_until = last_save - excused
    add_up(attempt, slots)
    together(
        updating(attempt, *ENDING_FIELDS),
        inserting(Event(attempt=attempt, what=f"{what}, receipt {attempt.receipt}", at=at)),
    )


def _end(attempt: Attempt, slots: list[Slot], now: datetime, ending: Attempt.Ending) -> None:
    at = now
    if attempt.deadline and attempt.deadline <= now:
        at, ending = attempt.deadline, Attempt.Ending.EXPIRY
    attempt.handed_in, attempt.stopped, attempt.ending = at, now, ending
    _seal(attempt, slots, str(ending.label), at)


def count_overtaken(slot: Slot, arrived: datetime) -> None:
    """Call it in the transaction that locked an ended attempt and changed this answer."""
    [attempt], slots = together(_locked.given(slot.attempt_id), _slots.given(slot.attempt_id))
    what = f"Counted a save of question {slot.position} that had arrived in time"
    _seal(attempt, slots, what, arrived)


def _unreadable(slots: list[Slot], section: int) -> list[str]:
    here = [slot for slot in slots if slot.section == section]
    return [str(slot.position) for slot in here if slot.state == Slot.State.UNREADABLE]


def _refuse(unread: list[str]) -> None:
    if unread:
        raise Refused(
            f"Your answer to question {', '.join(unread)} can't be read. "
            "Correct it or clear it first. Nothing was handed in."
        )


def _overdue(attempt: Attempt, now: datetime) -> bool:
    return not attempt.handed_in and attempt.deadline is not None and attempt.deadline + GRACE < now


@transaction.atomic
def hand_in(
    attempt_id: int, now: datetime, ending: Attempt.Ending = Attempt.Ending.STUDENT
) -> Attempt:
    found, slots = together(_locked.given(attempt_id), _slots.given(attempt_id))
    attempt: Attempt = found[0]
    chosen = ending == Attempt.Ending.STUDENT and not (attempt.deadline and attempt.deadline <= now)
    unread = _unreadable(slots, attempt.clock.section(now.timestamp())) if chosen else []
    if not attempt.handed_in:
        _refuse(unread)
        _end(attempt, slots, now, ending)
    elif chosen and not unread and attempt.ending == Attempt.Ending.EXPIRY:
        _end(attempt, slots, now, ending)  # time ran out while this request waited
    return attempt


@transaction.atomic
def leave_section(attempt_id: int, section: int, now: datetime) -> None:
    """Move on early. Naming the section makes a second click harmless."""
    [attempt] = _locked(attempt_id)
    clock = attempt.clock
    if not attempt.handed_in and section == clock.section(now.timestamp()) < len(clock.limits) - 1:
        _refuse(_unreadable(list(attempt.slots.all()), section))
        attempt.set_clock(clock.leaving(now.timestamp()))
        attempt.save()
        Event.objects.create(attempt=attempt, what=f"Left section {section + 1}", at=now)


@transaction.atomic
def _expire(attempt_id: int, now: datetime) -> Attempt:
    [attempt] = _locked(attempt_id)
    return hand_in(attempt_id, now) if _overdue(attempt, now) else attempt


def settled(attempts: list[Attempt], now: datetime) -> list[Attempt]:
    """The same attempts, with any that is overdue ended."""
    return [_expire(a.id, now) if _overdue(a, now) else a for a in attempts]


def expire_overdue(attempts: QuerySet[Attempt], now: datetime) -> None:
    ends = attempts.filter(handed_in=None, deadline__lt=now - GRACE).values_list("id", "deadline")
    if overdue := list(ends):
        cutoff = served_until(now) - GRACE
        for attempt_id in (each for each, deadline in overdue if deadline and deadline < cutoff):
            _expire(attempt_id, now)


def hold_under_way(attempts: QuerySet[Attempt], now: datetime) -> None:
    """Lock these before their times change, and end those whose time has already run out."""
    lock_all(attempts.filter(handed_in=None))
    expire_overdue(attempts, now)
