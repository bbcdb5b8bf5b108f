"""Saving an answer.

Every save is stored, unless it only repeats what stands. It comes to stand only if it arrived in
time and names the revision that it replaces, so a slow or repeated request, or a second tab, never
overwrites a newer answer. A page may also replace its own last save without having heard the
reply, by a higher sequence number.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware.attempts.ending import count_overtaken
from courseware.attempts.marking import MARK_FIELDS, mark_slot, retotal
from courseware.attempts.models import HELD_BACK, Answer, Attempt, Event, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.locks import lock_id, locking
from courseware.prepared import Prepared, inserting, together, updating
from courseware.refusal import Refused
from courseware.storable import storable
from grader import questions
from grader.questions.contract import Raw, Reading

MAX_REVISIONS = 25_000  # of one answer: nearly five hours of typing without a pause
MAX_HELD_BACK = 1_000  # late or conflicting saves of one attempt
MAX_COUNT = 10**9 - 1  # of a revision or a sequence number that a page names
MAX_WRITER = 32
ANSWER_FIELDS = ["raw", "revision", "writer", "sequence", "saved", "awarded", *MARK_FIELDS]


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


def _vetted(save: Save) -> Save:
    check_size(save.raw)
    if not (0 <= save.replaces <= MAX_COUNT and 0 <= save.sequence <= MAX_COUNT):
        raise Refused(f"A revision or a sequence number runs from 0 to {MAX_COUNT:,}.")
    return replace(save, raw=storable(dict(save.raw)), writer=storable(save.writer[:MAX_WRITER]))


def _make_stand(slot: Slot, save: Save, written: datetime) -> Reading:
    """Set the slot's ANSWER_FIELDS, without saving it.

    The same text again is no new work: it is not late, and a person's mark for it holds.
    """
    if save.raw != slot.raw:
        slot.saved, slot.awarded = written, {}
    slot.raw, slot.writer, slot.sequence = dict(save.raw), save.writer, save.sequence
    slot.revision += 1
    return mark_slot(slot, slot.attempt.wrong_penalty)


def _held_back(slot: Slot, save: Save, now: datetime) -> Answer.Outcome | None:
    attempt = slot.attempt
    if not (attempt.was_open(now) and attempt.clock.admits(slot.section, now.timestamp())):
        return Answer.Outcome.LATE
    own = bool(save.writer) and save.writer == slot.writer
    newest = save.sequence > slot.sequence if own else save.replaces == slot.revision
    return None if newest else Answer.Outcome.CONFLICT


def _taken(reading: Reading) -> Answer.Outcome:
    return Answer.Outcome.UNREADABLE if reading.problems else Answer.Outcome.SAVED


def _for_saving(attempt_id: int, position: int, **more: object) -> QuerySet[Slot]:
    slots = Slot.objects.filter(attempt=attempt_id, position=position, **more).order_by()
    answer = ("raw", "revision", "writer", "sequence", "saved", "state", "awarded")
    attempt = ("attempt__handed_in", "attempt__clock_data", "attempt__wrong_penalty")
    wanted = ("position", "section", "seed", *answer, *attempt, "variant__data")
    return slots.select_related("attempt", "variant").only(*wanted)


_slot = Prepared(_for_saving, int, int)
_own_slot = Prepared(
    lambda at, position, user, course: _for_saving(
        at,
        position,
        attempt__student__user=user,
        attempt__student__course=course,
        attempt__student__active=True,
    ),
    *(int, int, int, int),
)


def _refuse_more_held_back(attempt_id: int) -> None:
    if (
        Answer.objects.filter(slot__attempt=attempt_id, outcome__in=HELD_BACK).count()
        >= MAX_HELD_BACK
    ):
        raise Refused(
            f"This save is late or out of date, and an attempt keeps at most {MAX_HELD_BACK:,} "
            "such saves, so it was not stored. Copy your answer, then reload the page."
        )


@transaction.atomic
def save_answer(
    attempt_id: int, position: int, save: Save, now: datetime, owner: tuple[int, int] | None = None
) -> Saved:
    """`now` is when the save arrived, which may be before an ending that has since overtaken it.

    Raises Slot.DoesNotExist for a question that the student has not reached. With `owner`, the ids
    of a user and a course, it does so for anybody else's attempt too.
    """
    save = _vetted(save)
    read = (_own_slot if owner else _slot).given(attempt_id, position, *owner or ())
    _, found = together(locking(Attempt, attempt_id), read)
    slot: Slot | None = next(iter(found), None)
    if slot is None or slot.section > slot.attempt.clock.section(now.timestamp()):
        raise Slot.DoesNotExist
    if slot.revision >= MAX_REVISIONS:
        raise Refused(f"An answer can be changed at most {MAX_REVISIONS:,} times.")
    answer = Answer(slot=slot, raw=save.raw, replaces=save.replaces, at=now)
    if held_back := _held_back(slot, save, now):
        reading = questions.read(slot.variant.parsed, slot.seed, save.raw)
        if save.raw == slot.raw:  # a repeat of what stands is no news
            return Saved(_taken(reading), slot, reading)
        _refuse_more_held_back(attempt_id)
        answer.outcome = held_back
        together(inserting(answer))
    else:
        changed, reading = save.raw != slot.raw, _make_stand(slot, save, now)
        answer.outcome = _taken(reading)
        together(updating(slot, *ANSWER_FIELDS), inserting(answer))
        if changed and slot.attempt.handed_in:
            count_overtaken(slot, now)
    return Saved(Answer.Outcome(answer.outcome), slot, reading)


@transaction.atomic
def accept(by: Enrolment, answer: Answer, why: str, now: datetime) -> None:
    """Make a stored save stand, such as one that came late because the network was down."""
    lock_id(Attempt, answer.slot.attempt_id)
    slot = Slot.objects.get(id=answer.slot_id)
    _make_stand(slot, Save(answer.raw, slot.revision), answer.at)
    slot.save(update_fields=ANSWER_FIELDS)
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
