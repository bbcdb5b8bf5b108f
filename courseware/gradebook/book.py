"""Marks for any students and assessments, from a fixed number of queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from functools import partial
from typing import cast

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import FEW, Timetable
from courseware.attempts.ending import expire_overdue
from courseware.attempts.models import Attempt
from courseware.attempts.release import EVERYTHING, Releases, Shown
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import cells, typed
from courseware.gradebook.cells import ZERO, Cell, Part, State
from courseware.gradebook.lean import LeanAttempt, by_student
from courseware.grading import counting
from courseware.grading.submitting import late_penalty

Key = tuple[int, int]  # a student and an assessment


class Book:
    """Staff see final marks. With `as_student`, a cell holds only what has been released.

    A `lean` book gives the same cells much sooner, but leaves `attempts` empty.
    """

    def __init__(
        self,
        course: Course,
        assessments: Sequence[Assessment],
        students: Sequence[Enrolment],
        now: datetime,
        as_student: bool = False,
        lean: bool = False,
    ) -> None:
        self.now = now
        attempts = Attempt.objects.filter(assessment__in=assessments)
        if len(students) <= FEW:
            attempts = attempts.filter(student__in=students)
        expire_overdue(attempts, now)
        self.timetable = Timetable(course, assessments, students)
        self._releases = Releases(course, assessments, now) if as_student else None
        self.attempts: dict[Key, list[Attempt]] = defaultdict(list)
        for attempt in () if lean else attempts:
            self.attempts[attempt.student_id, attempt.assessment_id].append(attempt)
        self._lean = by_student(attempts, assessments) if lean else None
        self.entries: dict[Key, list[counting.Entry]] = defaultdict(list)
        if with_tasks := [each for each in assessments if each.task_items]:
            self.entries = counting.by_student(with_tasks, students)
        self._reckoned: dict[tuple[object, ...], Cell] = {}
        self._typed = typed.standing(students, assessments=assessments)
        self._points = {a.id: Fraction(a.points) for a in assessments}
        self._question_points = {a.id: Fraction(a.question_points) for a in assessments}
        self._task_points = {
            a.id: {i.task_id: Fraction(i.points) for i in a.task_items if i.task_id}
            for a in assessments
        }

    def shown(self, assessment: Assessment, sitting_id: int | None = None) -> Shown:
        return self._releases.of(assessment, sitting_id) if self._releases else EVERYTHING

    def _sat(self, assessment: Assessment, student: Enrolment) -> Sequence[Attempt | LeanAttempt]:
        held: Mapping[Key, Sequence[Attempt | LeanAttempt]] = self._lean or self.attempts
        return held.get((student.id, assessment.id), ())

    def _made(
        self, assessment: Assessment, student: Enrolment, attempt: Attempt | None
    ) -> tuple[list[counting.Entry], counting.Penalty]:
        made = self.entries[student.id, assessment.id]
        if attempt:
            made = [entry for entry in made if entry.attempt in (attempt.id, None)]
        if not assessment.policy.late:
            return made, cells.no_penalty
        window = self.timetable.of_sitting(
            assessment, student, attempt.sitting_id if attempt else None
        )
        return made, partial(late_penalty, window, attempt)

    def _tasks(self, assessment: Assessment, student: Enrolment, attempt: Attempt | None) -> Part:
        made, penalty = self._made(assessment, student, attempt)
        return cells.tasks_part(made, self._task_points[assessment.id], penalty)

    def counted(self, assessment: Assessment, student: Enrolment) -> set[int]:
        """The ids of the submissions that count: one for each task, in each supervised attempt."""
        attempts = self.attempts[student.id, assessment.id] if assessment.is_supervised else []
        alone: Sequence[Attempt | None] = [None]
        chosen = [
            counting.counted((entry for entry in made if entry.task == task), penalty)
            for made, penalty in (self._made(assessment, student, a) for a in attempts or alone)
            for task in self._task_points[assessment.id]
        ]
        return {entry.id for entry in chosen if entry}

    def _penalty(
        self, assessment: Assessment, student: Enrolment, attempt: Attempt | LeanAttempt
    ) -> Fraction:
        started = None if isinstance(attempt, LeanAttempt) else attempt.started
        if assessment.policy.late and (until := attempt.worked_until or started):
            return self.timetable.of_sitting(assessment, student, attempt.sitting_id).penalty(until)
        return ZERO

    def _attempt(
        self, assessment: Assessment, student: Enrolment, attempt: Attempt | LeanAttempt
    ) -> Part:
        """What a handed-in attempt earned, after any late penalty."""
        whole = None if isinstance(attempt, LeanAttempt) else attempt
        penalty = self._penalty(assessment, student, attempt)
        points = self._question_points[assessment.id]
        part = cells.questions_part(attempt.share or ZERO, points, penalty, attempt.waiting)
        if assessment.task_items and assessment.is_supervised:
            part += self._tasks(assessment, student, whole)
        return part

    def attempt_cell(self, assessment: Assessment, student: Enrolment, attempt: Attempt) -> Cell:
        points = Fraction(assessment.attempt_points)
        shown = self.shown(assessment, attempt.sitting_id)
        if not attempt.handed_in or not shown.marks:
            state = State.WITHHELD if attempt.handed_in else State.UNDER_WAY
            return Cell(state, points)
        part = self._attempt(assessment, student, attempt)
        return cells.cell_of(part, points, shown.private)

    def _unmarked(self, assessment: Assessment, student: Enrolment) -> State:
        attempts = self._sat(assessment, student)
        if attempts and not attempts[-1].handed_in:
            return State.UNDER_WAY
        if attempts or self.entries.get((student.id, assessment.id)):
            return State.WITHHELD
        window = self.timetable.current(assessment, student, self.now)
        return State.MISSING if window and window.has_ended(self.now) else State.NOT_YET

    def cell(self, assessment: Assessment, student: Enrolment) -> Cell:
        """The mark that stands: what staff typed, or else what the work earned."""
        entered = self._typed.get((student.id, assessment.slug))
        if entered is None or entered.value is None:
            return self.computed(assessment, student)
        points, attempts = self._points[assessment.id], self._sat(assessment, student)
        sitting_id = attempts[-1].sitting_id if attempts else None
        if entered.value is State.EXCUSED or self.shown(assessment, sitting_id).marks:
            return typed.cell_of(entered.value, points)
        under_way = attempts and not attempts[-1].handed_in
        return Cell(State.UNDER_WAY if under_way else State.WITHHELD, points)

    def computed(self, assessment: Assessment, student: Enrolment) -> Cell:
        """What the work earned, whatever staff typed."""
        attempts = self._lean.get((student.id, assessment.id)) if self._lean else None
        if not attempts or assessment.task_items:
            return self._reckon(assessment, student)
        # Much of a class has the same outcome in a quiz, and so the same cell.
        outcome: object = attempts
        if assessment.policy.late:
            lean = cast(Sequence[LeanAttempt], attempts)
            outcome = tuple(
                (a.sitting_id, a.state, a.stored_share, self._penalty(assessment, student, a))
                for a in lean
            )
        if (cell := self._reckoned.get(key := (assessment.id, outcome))) is None:
            cell = self._reckoned[key] = self._reckon(assessment, student)
        return cell

    def _reckon(self, assessment: Assessment, student: Enrolment) -> Cell:
        attempts, shown = self._sat(assessment, student), self.shown(assessment)
        done = [
            (attempt.sitting_id, self._attempt(assessment, student, attempt))
            for attempt in attempts
            if attempt.handed_in and self.shown(assessment, attempt.sitting_id).marks
        ]
        part = (
            cells.counting_attempt(done, assessment.policy.counts, shown.private) if done else None
        )
        made = self.entries.get((student.id, assessment.id))
        if made and shown.marks and not (attempts and assessment.is_supervised):
            tasks = self._tasks(assessment, student, None)
            part = part + tasks if part else tasks
        if part is None:
            return Cell(self._unmarked(assessment, student), self._points[assessment.id])
        return cells.cell_of(part, self._points[assessment.id], shown.private)
