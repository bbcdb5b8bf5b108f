"""A student's standing in each assessment, as lists of work show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction

from django.urls import reverse

from courseware.assessments.listing import published
from courseware.assessments.models import Assessment, Purpose
from courseware.assessments.windows import Window
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.ledger import Ledger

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
    def waits(self) -> bool:
        """Work in a unit that has yet to open appears with its unit."""
        unit, opened = self.assessment.unit, self.window.has_opened(self.now)
        return bool(unit and unit.opens and unit.opens > self.now and not opened)

    @property
    def is_due(self) -> bool:
        to_do = self.cell.state in (State.NOT_YET, State.UNDER_WAY)
        return self.is_graded and to_do and not self.window.has_ended(self.now)


def works_in(book: Book, me: Enrolment, assessments: Iterable[Assessment]) -> list[Work]:
    """Leaves out exams that the student is no candidate for, and has no mark in."""
    now, works = book.now, []
    for each in assessments:
        window, cell = book.timetable.current(each, me, now), book.cell(each, me)
        if window or cell.state is not State.NOT_YET:
            works.append(Work(each, window or book.timetable.general(each)[-1], cell, now))
    return works


def work_of(me: Enrolment, assessments: Iterable[Assessment], now: datetime) -> list[Work]:
    listed = list(assessments)
    return works_in(Book(me.course, listed, [me], now, as_student=True), me, listed)


def standing(me: Enrolment, now: datetime) -> tuple[list[Work], Ledger]:
    """All published work, and the ledger that adds up what is released of it."""
    listed = list(published(me.course))
    ledger = Ledger(me.course, [me], now, as_student=True, assessments=listed)
    return works_in(ledger.book, me, listed), ledger


def total_so_far(ledger: Ledger, me: Enrolment) -> Cell | None:
    """The total of the marks page, once there is one."""
    cell = ledger.account(me).total.cell
    return None if cell.earned is None else cell


def marked_so_far(works: Iterable[Work]) -> Cell:
    """The plain points of the graded work that has a mark, whatever the scheme makes of them."""
    cells = [work.cell for work in works if work.is_graded and work.cell.state is State.MARKED]
    return Cell(
        State.MARKED,
        possible=sum((cell.possible for cell in cells), Fraction(0)),
        earned=sum((cell.earned or Fraction(0) for cell in cells), Fraction(0)),
        provisional=any(cell.provisional for cell in cells),
    )


def due(works: Iterable[Work]) -> list[Work]:
    """What is under way comes first, then what closes soonest."""
    return sorted(
        (work for work in works if work.is_due),
        key=lambda work: (work.cell.state is not State.UNDER_WAY, work.window.closes or NEVER),
    )
