"""A student's standing in each assessment, as lists of work show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction

from django.urls import reverse

from courseware.assessments.models import Assessment, Purpose
from courseware.assessments.windows import Window
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State

NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Work:
    assessment: Assessment
    window: Window
    cell: Cell
    now: datetime

    @property
    def url(self) -> str:
        """An assessment that is just one task has no page worth stopping at."""
        work = self.assessment
        if len(work.task_items) == 1 and not work.question_items and not work.is_supervised:
            task = work.task_items[0].task
            if task and self.window.has_opened(self.now):
                return reverse("task", args=[work.course_id, work.slug, task.slug])
        return reverse("assessment", args=[work.course_id, work.slug])

    @property
    def is_graded(self) -> bool:
        return self.assessment.purpose != Purpose.PRACTICE

    @property
    def is_due(self) -> bool:
        to_do = self.cell.state in (State.NOT_YET, State.UNDER_WAY)
        return self.is_graded and to_do and not self.window.has_ended(self.now)


def work_of(me: Enrolment, assessments: Iterable[Assessment], now: datetime) -> list[Work]:
    """Leaves out exams that the student is no candidate for."""
    listed = list(assessments)
    book = Book(me.course, listed, [me], now, as_student=True)
    windows = ((each, book.timetable.current(each, me, now)) for each in listed)
    return [Work(each, window, book.cell(each, me), now) for each, window in windows if window]


def due(works: Iterable[Work]) -> list[Work]:
    """What is under way comes first, then what closes soonest."""
    return sorted(
        (work for work in works if work.is_due),
        key=lambda work: (work.cell.state is not State.UNDER_WAY, work.window.closes or NEVER),
    )


def so_far(works: Iterable[Work]) -> Cell:
    """The points of graded work that is marked or was missed."""
    settled = (State.MARKED, State.MISSING)
    cells = [work.cell for work in works if work.is_graded and work.cell.state in settled]
    return Cell(
        State.MARKED,
        possible=sum((cell.possible for cell in cells), Fraction(0)),
        earned=sum((cell.earned or Fraction(0) for cell in cells), Fraction(0)),
        provisional=any(cell.provisional for cell in cells),
    )
