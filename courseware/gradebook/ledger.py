"""Students' marks in every column, with their totals and final marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import FEW
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import totals, typed
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.columns import Column, layout_of
from courseware.gradebook.models import HandColumn, LockedMark
from courseware.gradebook.totals import Final, Total


@dataclass(frozen=True)
class Account:
    """One student's row."""

    student: Enrolment
    cells: dict[str, Cell]  # by the column's key, in the layout's order
    total: Total
    reckoned: Final | None  # from the marks as they are now, once they are all in
    locked: Final | None
    released: bool  # the locked mark

    @property
    def final(self) -> Final | None:
        return self.locked or self.reckoned


class Ledger:
    """With `as_student`, all that it holds comes from released marks."""

    def __init__(
        self,
        course: Course,
        students: Sequence[Enrolment],
        now: datetime,
        as_student: bool = False,
        assessments: Sequence[Assessment] | None = None,
    ) -> None:
        self.layout = layout_of(course, assessments)
        self._as_student = as_student
        sources = [column.source for column in self.layout.columns]
        assessments = assessments or [each for each in sources if isinstance(each, Assessment)]
        self.book = Book(course, assessments, students, now, as_student, lean=True)
        by_hand = [each for each in sources if isinstance(each, HandColumn)]
        shown = [each for each in by_hand if each.released or not as_student]
        self._typed = typed.standing(students, columns=shown)
        locks = LockedMark.objects.filter(student__course=course)
        if len(students) <= FEW:
            locks = locks.filter(student__in=students)
        self._locks = {lock.student_id: lock for lock in locks if lock.released or not as_student}

    def cell(self, column: Column, student: Enrolment) -> Cell:
        if isinstance(column.source, Assessment):
            return self.book.cell(column.source, student)
        entered = self._typed.get((student.id, column.key))
        if entered is None or entered.value is None:
            return Cell(State.NOT_YET, column.possible)
        return typed.cell_of(entered.value, column.possible)

    def account(self, student: Enrolment) -> Account:
        cells = {column.key: self.cell(column, student) for column in self.layout.columns}
        total = totals.total(self.layout.groups, cells)
        complete = total.cell.state is State.MARKED and not total.unfinished
        lock = self._locks.get(student.id)
        return Account(
            student,
            cells,
            total,
            totals.final(self.layout.scheme, total) if complete and not self._as_student else None,
            Final(lock.mark, lock.possible, lock.label, lock.passed) if lock else None,
            released=bool(lock and lock.released),
        )
