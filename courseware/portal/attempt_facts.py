"""What a student is told of an assessment and an attempt, on a page or through the API."""

from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from math import inf
from typing import Any

from django.utils import timezone

from courseware.assessments.models import Assessment, Purpose
from courseware.assessments.windows import Window
from courseware.attempts import starting
from courseware.attempts.models import Attempt
from courseware.attempts.release import NOTHING, surely_withheld
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.ui.questions import slot_blocks


def is_sealed(work: Assessment, window: Window | None, now: datetime) -> bool:
    """A project's instructions and criteria are its questions, so they wait for its opening."""
    return work.purpose == Purpose.PROJECT and not (window and window.has_opened(now))


def front(me: Enrolment, work: Assessment, now: datetime) -> dict[str, Any]:
    book = Book(me.course, [work], [me], now, as_student=True)
    made, window = book.attempts[me.id, work.id], book.timetable.current(work, me, now)
    opened = bool(made) if work.is_supervised else bool(window and window.has_opened(now))
    return {
        "assessment": work,
        "window": window,
        "minutes": window and round(sum(window.limits) / 60),
        "cell": book.cell(work, me),
        "attempts": [(attempt, book.attempt_cell(work, me, attempt)) for attempt in made],
        "under_way": next((attempt for attempt in made if not attempt.handed_in), None),
        "left": window and starting.attempts_left(window, made),
        "obstacle": starting.obstacle(work, window, made, now),
        "tasks": work.task_items if opened else [],
    }


def clock(attempt: Attempt) -> dict[str, Any]:
    own, now = attempt.clock, timezone.now().timestamp()
    section = own.section(now)
    end = own.ends()[section]
    return {"section": section, "seconds": None if end == inf else round(max(0, end - now), 1)}


def released(me: Enrolment, attempt: Attempt) -> dict[str, Any]:
    work, now = attempt.assessment, timezone.now()
    if not work.published or (work.is_exam and surely_withheld(work, attempt.sitting, now)):
        return {"cell": Cell(State.WITHHELD, Fraction(0)), "shown": NOTHING, "slots": []}
    book = Book(me.course, [work], [me], now, as_student=True)
    shown = book.shown(work, attempt.sitting_id)
    # An exam's paper stays in the room while anybody has yet to sit it.
    visible = shown.keys or shown.solutions or not work.is_exam
    visible &= not (attempt.ending == Attempt.Ending.PAPER and attempt.waiting)
    slots = attempt.slots.select_related("variant") if visible else []
    return {
        "cell": book.attempt_cell(work, me, attempt),
        "shown": shown,
        "slots": [(slot, slot_blocks(slot, shown)) for slot in slots],
    }


def mark(me: Enrolment, attempt: Attempt) -> Cell:
    """With what it is out of, which a receipt does not add up while the mark is withheld."""
    cell: Cell = released(me, attempt)["cell"]
    return replace(cell, possible=Fraction(attempt.assessment.attempt_points))
