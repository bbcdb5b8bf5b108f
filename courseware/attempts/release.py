"""What students may see of graded work, and when.

A sitting is over once nobody can work on it any more: its last moment has passed, no attempt is
under way, and nobody with extra time or an extension still has a go. Marks wait for the student's
own sitting. Keys, solutions and private scores wait for every sitting, since a resit draws on the
same questions and data. Private scores also wait for any other graded work with the same task.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Q

from courseware.assessments.listing import sharing_tasks
from courseware.assessments.models import Assessment, Extension, Purpose, Sitting
from courseware.assessments.timetable import Timetable
from courseware.assessments.windows import GRACE
from courseware.attempts.models import Attempt
from courseware.attempts.starting import attempts_left
from courseware.courses.models import Course, Role

PARTS = ("marks", "keys", "solutions")
DEFAULTS = {
    Purpose.PRACTICE: ("handed_in", "handed_in", "handed_in"),
    Purpose.HOMEWORK: ("handed_in", "closed", "closed"),
    Purpose.PROJECT: ("closed", "closed", "closed"),
    Purpose.EXAM: ("closed", "closed", "closed"),
}


@dataclass(frozen=True)
class Shown:
    """What may be shown of work that has been handed in."""

    marks: bool  # the total
    keys: bool  # each question's mark and right answer
    solutions: bool  # explanations and named mistakes
    private: bool  # scores on private rows


EVERYTHING = Shown(marks=True, keys=True, solutions=True, private=True)
NOTHING = Shown(marks=False, keys=False, solutions=False, private=False)


def rule(assessment: Assessment, part: str) -> str:
    default = DEFAULTS[Purpose(assessment.purpose)][PARTS.index(part)]
    return getattr(assessment.policy, f"release_{part}") or default


def shown(assessment: Assessment, sitting_over: bool, all_over: bool) -> Shown:
    def released(part: str, over: bool) -> bool:
        when = rule(assessment, part)
        return part in assessment.released or when == "handed_in" or (when == "closed" and over)

    marks = released("marks", sitting_over)
    return Shown(
        marks=marks,
        keys=released("keys", all_over),
        solutions=released("solutions", all_over),
        private=marks and all_over,
    )


def surely_withheld(assessment: Assessment, sitting: Sitting | None, now: datetime) -> bool:
    """Whether nothing can be shown yet, as far as one can tell without a query."""
    closes = (sitting or assessment.policy).closes
    return shown(assessment, False, False) == NOTHING and (closes is None or now <= closes + GRACE)


class Releases:
    def __init__(self, course: Course, assessments: Sequence[Assessment], now: datetime) -> None:
        now -= GRACE
        assessments = [*assessments, *sharing_tasks(course, assessments)]
        extended = Extension.objects.filter(assessment__in=assessments).values("student")
        members = course.enrolments.filter(role=Role.STUDENT, active=True)
        special = list(members.filter(Q(time_factor__gt=1) | Q(id__in=extended)))
        timetable = Timetable(course, assessments, special)
        attempts = Attempt.objects.filter(
            assessment__in=assessments, student__role=Role.STUDENT, student__active=True
        )
        working = attempts.filter(Q(deadline=None) | Q(deadline__gte=now), handed_in=None)
        busy = working.order_by().values_list("assessment", "sitting").distinct()
        self._unfinished: set[tuple[int, int | None]] = set(busy)
        made = defaultdict(list)
        if special:
            # A paper's attempt is there before it is sat. Only its marks say that it is over.
            sat = attempts.exclude(ending=Attempt.Ending.PAPER, waiting=True)
            for attempt in sat.filter(student__in=special).only("assessment", "student", "sitting"):
                made[attempt.assessment_id, attempt.student_id].append(attempt)
        for assessment in assessments:
            ahead = [w for w in timetable.general(assessment) if not w.has_ended(now)]
            free_tasks = assessment.task_items and not assessment.is_supervised
            unrationed = free_tasks or assessment.purpose == Purpose.PROJECT
            ahead += [
                window
                for student in special
                for window in timetable.windows(assessment, student)
                if not window.has_ended(now)
                and (unrationed or attempts_left(window, made[assessment.id, student.id]) != 0)
            ]
            self._unfinished |= {(assessment.id, window.sitting_id) for window in ahead}
        self._not_over = {assessment_id for assessment_id, _ in self._unfinished}
        self._tasks_in_use = {
            item.task_id
            for each in assessments
            if each.published and each.purpose != Purpose.PRACTICE and not self.is_over(each)
            for item in each.task_items
        }

    def is_over(self, assessment: Assessment) -> bool:
        return assessment.id not in self._not_over

    def of(self, assessment: Assessment, sitting_id: int | None = None) -> Shown:
        all_over = self.is_over(assessment)
        own_over = sitting_id is not None and (assessment.id, sitting_id) not in self._unfinished
        found = shown(assessment, all_over or own_over, all_over)
        if found.private and any(i.task_id in self._tasks_in_use for i in assessment.task_items):
            return replace(found, private=False)
        return found
