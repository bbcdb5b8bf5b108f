"""Entering the marks of papers.

Each cell comes with the value that its page showed. Only changed cells are written, and one that
somebody else has changed meanwhile is refused, so two markers can share a pile.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.db import transaction

from courseware.assessments.models import Assessment
from courseware.attempts.marking import retotal
from courseware.attempts.models import Attempt, Event, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.invigilation.papers import hold, put_in_order
from courseware.refusal import Refused

NUMBER = re.compile(r"-?(\d{1,5}(\.\d{0,4})?|\.\d{1,4}|\d{1,9}/[1-9]\d{0,8})", re.ASCII)


@dataclass(frozen=True)
class Entry:
    typed: str
    was: str


class Faulty(Refused):
    def __init__(self, problems: dict[int, str]) -> None:
        super().__init__("Nothing was saved. Correct the marked cells and save again.")
        self.problems = problems  # by slot


def written(points: Fraction | None) -> str:
    """Exactly, so that a third goes back as a third."""
    if points is None:
        return ""
    return f"{rounded(points, 4):f}" if rounded(points, 4) == points else str(points)


def read(typed: str, points: Fraction, wrong_penalty: Fraction) -> Fraction | None:
    text = typed.strip().replace(",", ".").replace("−", "-")
    if not text:
        return None
    if not NUMBER.fullmatch(text):
        raise Refused("Type a number, such as 2, 0.5 or 1/3.")
    least = -wrong_penalty * points
    if not least <= Fraction(text) <= points:
        raise Refused(f"Type a mark from {written(least)} to {written(points)}.")
    return Fraction(text)


def _wanted(slot: Slot, entry: Entry, attempt: Attempt) -> Fraction | None:
    points = read(entry.typed, slot.points, attempt.wrong_penalty)
    if points != slot.override and entry.was != written(slot.override):
        raise Refused(
            f"Somebody else has made this {written(slot.override) or 'blank'}. "
            "Save again to replace it."
        )
    return points


@transaction.atomic
def enter(by: Enrolment, exam: Assessment, entries: Mapping[int, Entry], now: datetime) -> int:
    """Set slots' marks, all or none, and return how many papers changed."""
    edited = {slot: entry for slot, entry in entries.items() if entry.typed.strip() != entry.was}
    on_paper = exam.attempts.filter(ending=Attempt.Ending.PAPER)
    touched = on_paper.filter(id__in=Slot.objects.filter(id__in=edited).values("attempt"))
    hold(exam, list(touched.values_list("student", flat=True)))
    attempts = touched.in_bulk()
    slots = list(Slot.objects.filter(id__in=edited, attempt__in=attempts))
    if len(slots) < len(edited):
        raise Refused("Nothing was saved: one of these candidates has been recorded as absent.")
    problems, notes, by_mark = {}, defaultdict(list), defaultdict(list)
    for slot in slots:
        try:
            points = _wanted(slot, edited[slot.id], attempts[slot.attempt_id])
        except Refused as refusal:
            problems[slot.id] = str(refusal)
            continue
        if points != slot.override:
            before = "" if slot.override is None else f" (was {written(slot.override)})"
            notes[slot.attempt_id].append(f"Q{slot.position} {written(points) or 'blank'}{before}")
            by_mark[points].append(slot.id)
    if problems:
        raise Faulty(problems)
    for points, ids in by_mark.items():
        Slot.objects.filter(id__in=ids).update(override=points)
    for attempt_id, changes in notes.items():
        attempt, what = attempts[attempt_id], ", ".join(changes)
        retotal(attempt)
        put_in_order(attempt)
        Event.objects.create(attempt=attempt, what=f"{by} entered marks: {what}", at=now)
        audit.record(by, f"Entered marks for paper {attempt.receipt} of {exam}: {what}")
    return len(notes)
