"""Who is falling behind, by the gradebook's marks."""

from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from math import lcm
from typing import Literal

from courseware.analysis.findings import Lag
from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.courses import people
from courseware.courses.models import Course
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State

MISSING = Fraction(1, 4)  # of the work that is marked or missed
LOW = Fraction(1, 2)
FALL = Fraction(1, 4)  # of the points, from the earlier marks to the recent ones
RECENT = 2  # marks, which need as many before them


def _shares(cells: Sequence[Cell]) -> tuple[list[int], int]:
    """Each mark's share of its points, over one denominator: whole numbers add far sooner."""
    marks = [
        (*mark.as_integer_ratio(), *cell.possible.as_integer_ratio())
        for cell in cells
        if (mark := cell.mark) is not None
    ]
    ratios = [(a * d, b * c) for a, b, c, d in marks if c]
    unit = lcm(*{bottom for _, bottom in ratios})
    return [top * (unit // bottom) for top, bottom in ratios], unit


def lag(student: int, cells: Sequence[Cell]) -> Lag | None:
    """From a student's cells in teaching order. Excused and unmarked work says nothing."""
    missed = [cell.state for cell in cells].count(State.MISSING)
    shares, unit = _shares(cells)

    def mean(some: list[int]) -> Fraction:
        return Fraction(sum(some), len(some) * unit)

    reasons: list[Literal["missing", "low", "falling"]] = []
    if missed and missed >= MISSING * (missed + len(shares)):
        reasons.append("missing")
    if shares and mean(shares) < LOW:
        reasons.append("low")
    if len(shares) >= 2 * RECENT and mean(shares[:-RECENT]) - mean(shares[-RECENT:]) >= FALL:
        reasons.append("falling")
    average = float(mean(shares)) if shares else None
    return Lag(student, missed, average, tuple(reasons)) if reasons else None


def behind(course: Course, now: datetime) -> tuple[Lag, ...]:
    """The most worrying first."""
    graded = list(published(course).filter(purpose__in=[Purpose.HOMEWORK, Purpose.EXAM]))
    students = list(people.students(course))
    book = Book(course, graded, students, now, lean=True)
    lags = (lag(each.id, [book.cell(work, each) for work in graded]) for each in students)
    return tuple(
        sorted(filter(None, lags), key=lambda x: (-x.missed, -len(x.reasons), x.average or 0))
    )
