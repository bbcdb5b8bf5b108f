"""From answers to credit, and from credit to an attempt's share of its points."""

from collections.abc import Iterable
from fractions import Fraction

from courseware.attempts.models import Attempt, Slot
from courseware.locks import lock
from grader import questions
from grader.questions.contract import Marking, Reading

MARK_FIELDS = ["state", "credit", "waiting", "mistakes"]


def marking_of(slot: Slot) -> Marking:
    awarded = {int(section): Fraction(credit) for section, credit in slot.awarded.items()}
    return questions.mark(slot.variant.parsed, slot.seed, slot.raw, awarded)


def mistakes_in(marking: Marking) -> list[str]:
    return [name for section in marking.sections for name in section.mistakes]


def _state(reading: Reading) -> Slot.State:
    if reading.problems:
        return Slot.State.UNREADABLE
    if reading.blank:
        return Slot.State.BLANK
    return Slot.State.COMPLETE if reading.complete else Slot.State.PARTIAL


def mark_slot(slot: Slot, wrong_penalty: Fraction) -> Reading:
    """Set the slot's MARK_FIELDS from its answer, without saving it.

    Negative marking is for guesses: it spares what is blank, unreadable or marked by a person.
    """
    reading = questions.read(slot.variant.parsed, slot.seed, slot.raw)
    marking = marking_of(slot)
    slot.state, slot.waiting, slot.mistakes = _state(reading), marking.waiting, mistakes_in(marking)
    spared = reading.blank or reading.problems or marking.waiting or slot.awarded
    slot.credit = marking.credit if marking.credit or spared else -wrong_penalty
    return reading


def share_of(slots: Iterable[Slot]) -> Fraction:
    """Never below nothing. Where no point is at stake, nothing was lost."""
    counted = [slot for slot in slots if not slot.dropped]
    possible = sum((slot.points for slot in counted), Fraction(0))
    earned = sum((slot.earned for slot in counted), Fraction(0))
    return max(Fraction(0), earned / possible) if possible else Fraction(1)


def add_up(attempt: Attempt, slots: list[Slot]) -> None:
    """Set the attempt's `share` and `waiting`, without saving it."""
    attempt.share = share_of(slots)
    on_paper = attempt.ending == Attempt.Ending.PAPER  # its answers are not here to be marked
    attempt.waiting = any(
        (s.waiting or on_paper) and s.override is None and not s.dropped for s in slots
    )


def retotal(attempt: Attempt) -> None:
    """Call after changing a slot's mark, in the transaction that locked the attempt to do so."""
    lock(attempt)
    attempt.refresh_from_db(fields=["handed_in", "ending"])
    if attempt.handed_in:
        add_up(attempt, list(Slot.objects.filter(attempt=attempt)))
        attempt.save(update_fields=["share", "waiting"])
