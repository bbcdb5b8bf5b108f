"""Who is on a task's leaderboard, and with which submission: always the one that counts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import Timetable
from courseware.bank.models import Task
from courseware.courses.models import Enrolment, Role
from courseware.gradebook.book import Book
from courseware.gradebook.cells import no_penalty
from courseware.grading import counting
from courseware.grading.entrants import memberships


class Contender(NamedTuple):
    team: int | None
    members: Sequence[int]  # the ids of those still on the course
    entry: counting.Entry
    submissions: int


def _penalties(
    assessment: Assessment, students: QuerySet[Enrolment]
) -> Callable[[Sequence[int]], counting.Penalty]:
    """For an entrant's members, the least that any of them loses."""
    if not assessment.policy.late:
        return lambda members: no_penalty
    people = students.only("course", "time_factor").in_bulk()
    timetable = Timetable(assessment.course, [assessment], list(people.values()))

    def least(members: Sequence[int], at: datetime) -> Fraction:
        windows = (timetable.of_sitting(assessment, people[each], None) for each in members)
        return min(window.penalty(at) for window in windows)

    return lambda members: partial(least, members)


def _unsupervised(
    assessment: Assessment, task: Task, students: QuerySet[Enrolment]
) -> Iterator[Contender]:
    team_of, entrants = memberships([assessment]), defaultdict(list)
    for student in students.values_list("id", flat=True):
        team = team_of.get((student, assessment.id))
        entrants[team, None if team else student].append(student)
    made = counting.by_student([assessment], None, task.id)
    penalty_of = _penalties(assessment, assessment.course.enrolments.all())
    for (team, _), members in entrants.items():
        own = made[members[0], assessment.id]
        if entry := counting.counted(own, penalty_of(members)):
            yield Contender(team, members, entry, len(own))


def _supervised(
    assessment: Assessment, task: Task, students: list[Enrolment], now: datetime
) -> Iterator[Contender]:
    """Each attempt has a submission that counts, and the assessment's rule picks among them."""
    book = Book(assessment.course, [assessment], students, now)
    for student in students:
        own = [entry for entry in book.entries[student.id, assessment.id] if entry.task == task.id]
        ids = book.counted(assessment, student) if own else set()
        chosen = [entry._replace(picked=False) for entry in own if entry.id in ids]
        latest = assessment.policy.counts == "latest"
        if entry := counting.counted(chosen[-1:] if latest else chosen, no_penalty):
            yield Contender(None, [student.id], entry, len(own))


def contenders(assessment: Assessment, task: Task, now: datetime) -> list[Contender]:
    students = assessment.course.enrolments.filter(role=Role.STUDENT, active=True).order_by("id")
    if assessment.is_supervised:
        return list(_supervised(assessment, task, list(students), now))
    return list(_unsupervised(assessment, task, students))
