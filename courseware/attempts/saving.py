"""Saving an answer.

Every save is stored. It comes to stand only if it is in time and names the revision that it
replaces, so a slow or repeated request, or a second tab, never overwrites a newer answer. A page
may also replace its own last save without having heard the reply, by a higher sequence number.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware.attempts.marking import MARK_FIELDS, mark_slot, retotal
from courseware.attempts.models import Answer, Attempt, Event, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.prepared import Prepared, insert, update
from courseware.refusal import Refused
from grader import questions
from grader.questions.contract import Raw, Reading

MAX_REVISIONS = 25_000  # of one answer: nearly five hours of typing without a pause
ANSWER_FIELDS = ["raw", "revision", "writer", "sequence", "saved", *MARK_FIELDS]


@dataclass(frozen=True)
class Save:
    raw: Raw
    replaces: int
    writer: str = ""  # names the page, anew each time that it loads
    sequence: int = 0


@dataclass(frozen=True)
class Saved:
    outcome: Answer.Outcome
    slot: Slot  # as it now stands
    reading: Reading


def check_size(raw: Raw) -> None:
    if len(raw) > questions.MAX_FIELDS or sum(map(len, raw.values())) > questions.MAX_ANSWER:
        raise Refused(f"An answer may have at most {questions.MAX_ANSWER:,} characters.")


def _make_stand(slot: Slot, save: Save, written: datetime) -> Reading:
    """The same text again is no new work: it is not late, and a person's mark for it holds."""
    if save.raw != slot.raw:
        slot.saved = written
        if slot.awarded:
            slot.awarded = {}
            slot.save(update_fields=["awarded"])
    slot.raw, slot.writer, slot.sequence = dict(save.raw), save.writer, save.sequence
    slot.revision += 1
    reading = mark_slot(slot, slot.attempt.wrong_penalty)
    update(slot, *ANSWER_FIELDS)
    return reading


def _held_back(slot: Slot, save: Save, now: datetime) -> Answer.Outcome | None:
    attempt = slot.attempt
    if attempt.handed_in or not attempt.clock.admits(slot.section, now.timestamp()):
        return Answer.Outcome.LATE
    own = bool(save.writer) and save.writer == slot.writer
    newest = save.sequence > slot.sequence if own else save.replaces == slot.revision
    return None if newest else Answer.Outcome.CONFLICT


def _for_saving(attempt_id: int, position: int) -> QuerySet[Slot]:
    slots = Slot.objects.filter(attempt=attempt_id, position=position).order_by()
    slots = slots.select_related("attempt", "variant").select_for_update(of=["self", "attempt"])
    own = (
        "position",
        "section",
        "seed",
        "raw",
        "revision",
        "writer",
        "sequence",
        "saved",
        "state",
        "awarded",
    )
    attempt = ("attempt__handed_in", "attempt__clock_data", "attempt__wrong_penalty")
    return slots.only(*own, *attempt, "variant__data")


_locked = Prepared(_for_saving, int, int)


@transaction.atomic
def save_answer(attempt_id: int, position: int, save: Save, now: datetime) -> Saved:
    """Raises Slot.DoesNotExist for a question that the student has not reached."""
    check_size(save.raw)
    slot = _locked.first(attempt_id, position)
    if slot is None or slot.section > slot.attempt.clock.section(now.timestamp()):
        raise Slot.DoesNotExist
    if slot.revision >= MAX_REVISIONS:
        raise Refused(f"An answer can be changed at most {MAX_REVISIONS:,} times.")
    outcome = _held_back(slot, save, now)
    if outcome is None:
        reading = _make_stand(slot, save, now)
    else:
        reading = questions.read(slot.variant.parsed, slot.seed, save.raw)
    if outcome is None or save.raw == slot.raw:  # a repeat of what stands is no news
        outcome = Answer.Outcome.UNREADABLE if reading.problems else Answer.Outcome.SAVED
    insert(Answer(slot=slot, raw=dict(save.raw), replaces=save.replaces, outcome=outcome, at=now))
    return Saved(outcome, slot, reading)


@transaction.atomic
def accept(by: Enrolment, answer: Answer, why: str, now: datetime) -> None:
    """Make a stored save stand, such as one that came late because the network was down."""
    slot = Slot.objects.select_for_update().get(id=answer.slot_id)
    _make_stand(slot, Save(answer.raw, slot.revision), answer.at)
    Answer.objects.create(
        slot=slot,
        raw=answer.raw,
        replaces=slot.revision - 1,
        outcome=Answer.Outcome.ACCEPTED,
        at=now,
    )
    retotal(slot.attempt)
    what = f"a {answer.outcome} save of question {slot.position}"
    Event.objects.create(attempt=slot.attempt, what=f"{by} accepted {what}: {why}", at=now)
    audit.record(
        by, f"Accepted {what} of {slot.attempt.assessment} for {slot.attempt.student}", why
    )


def flag(attempt: Attempt, position: int, flagged: bool) -> None:
    attempt.slots.filter(position=position).update(flagged=flagged)
