"""Marking one answer.

A marking form carries a stamp of what its marker saw: the answer, the rubrics and any earlier
marking. If one of them has changed since, the save is refused, so nobody overwrites unseen work.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.db import transaction

from courseware import locks
from courseware.attempts.marking import MARK_FIELDS, mark_slot, retotal
from courseware.attempts.models import Attempt, Event, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.marking import rubrics
from courseware.marking.models import Rubric, Ticket, Verdict
from courseware.refusal import Refused

KEPT = "Nothing was saved, and what you entered is still here."


@dataclass(frozen=True)
class Entry:
    """What a marker entered for one section."""

    ticked: frozenset[int] = frozenset()
    adjustment: Fraction = Fraction(0)  # a share of the section's credit
    comment: str = ""
    reuse: bool = False  # keep the comment, to tick for other answers


def rubrics_of(slot: Slot) -> list[Rubric]:
    return [rubrics.rubric_for(slot, *each) for each in rubrics.open_sections(slot).items()]


def stamp(ticket: Ticket, used: list[Rubric]) -> str:
    answer = rubrics.fingerprint(ticket.slot)[:16]
    return f"{answer}/{','.join(str(rubric.revision) for rubric in used)}/{ticket.revision}"


def _refuse_stale(ticket: Ticket, used: list[Rubric], seen: str) -> None:
    if not ticket.slot.attempt.handed_in:
        raise Refused(f"This attempt was reopened. It comes back once it is handed in. {KEPT}")
    causes = (
        "The answer has changed. Read it again.",
        "The rubric has changed. Check your ticks against it.",
        f"{ticket.marker} has just marked this answer. Save again only to replace their marking.",
    )
    then = (*seen.split("/"), "", "")
    for cause, was, now in zip(causes, then, stamp(ticket, used).split("/"), strict=False):
        if was != now:
            raise Refused(f"{cause} {KEPT}")


def _reusable(rubric: Rubric, text: str) -> int:
    if known := rubric.items.filter(text=text, share=Fraction(0)).first():
        return known.id
    if rubric.items.count() >= rubrics.MAX_ITEMS:
        raise Refused(f"A rubric holds at most {rubrics.MAX_ITEMS} items and comments. {KEPT}")
    return rubric.items.create(text=text, share=Fraction(0)).id


def _record(slot: Slot, rubric: Rubric, entry: Entry) -> None:
    shares = rubrics.shares_of(rubric)
    ticked, comment = set(entry.ticked) & shares.keys(), entry.comment
    if entry.reuse and comment:
        ticked, comment = ticked | {_reusable(rubric, comment)}, ""
    fields = {
        "rubric": rubric,
        "answer": rubrics.fingerprint(slot),
        "ticked": sorted(ticked),
        "adjustment": entry.adjustment,
        "comment": comment,
        "outdated": False,
    }
    Verdict.objects.update_or_create(slot=slot, section=rubric.section, defaults=fields)
    slot.awarded[str(rubric.section)] = str(rubrics.credit(shares, ticked, entry.adjustment))


def settle(slot: Slot) -> None:
    """Carry a change of `awarded` through to the slot's credit and its attempt's total."""
    mark_slot(slot, slot.attempt.wrong_penalty)
    slot.save(update_fields=["awarded", *MARK_FIELDS])
    retotal(slot.attempt)


def locked_slot(slot: Slot) -> Slot:
    """As it is once its attempt is held."""
    locks.lock_id(Attempt, slot.attempt_id)
    return Slot.objects.select_related("attempt", "variant").get(id=slot.id)


@transaction.atomic
def save(
    by: Enrolment, ticket: Ticket, entries: Mapping[int, Entry], seen: str, now: datetime
) -> Slot:
    """`entries` is by section, and `seen` is the stamp that the form was drawn with."""
    held = rubrics_of(ticket.slot)
    locks.lock_all(Rubric.objects.filter(id__in=[rubric.id for rubric in held]))
    slot = locked_slot(ticket.slot)
    ticket = Ticket.objects.get(id=ticket.id)
    ticket.slot, used = slot, rubrics_of(slot)
    _refuse_stale(ticket, used, seen)
    if not used or used != held or entries.keys() != {rubric.section for rubric in used}:
        raise Refused(f"The question has changed. Read it again. {KEPT}")
    was_marked, before = not slot.waiting, slot.points * slot.credit
    for rubric in used:
        _record(slot, rubric, entries[rubric.section])
    settle(slot)
    ticket.revision += 1
    ticket.marker, ticket.marked, ticket.holder, ticket.held_until = by, now, None, None
    ticket.save()
    after = slot.points * slot.credit
    what = f"{by} marked question {slot.position}: {rounded(after)} of {rounded(slot.points)}"
    Event.objects.create(attempt=slot.attempt, what=what, at=now)
    if was_marked and after != before:
        change = f"from {rounded(before)} to {rounded(after)} points"
        audit.record(
            by, f"Marked answer {ticket.code} of {slot.attempt.assessment} again: {change}"
        )
    return slot
