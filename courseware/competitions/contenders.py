"""Who is on a task's leaderboard, and with which submission: always the one that counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from functools import partial
from typing import NamedTuple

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
    members: Sequence[Enrolment]  # those still on the course
    entry: counting.Entry
    submissions: int


def _least_penalty(
    timetable: Timetable, assessment: Assessment, members: Sequence[Enrolment], at: datetime
) -> Fraction:
    return min(timetable.of_sitting(assessment, each, None).penalty(at) for each in members)


def _unsupervised(
    assessment: Assessment, task: Task, students: list[Enrolment]
) -> Iterator[Contender]:
    made = counting.by_student([assessment], students, task.id)
    timetable = Timetable(assessment.course, [assessment], students)
    team_of, entrants = memberships([assessment]), defaultdict(list)
    for student in students:
        team = team_of.get((student.id, assessment.id))
        entrants[team, None if team else student.id].append(student)
    for (team, _), members in entrants.items():
        own = made[members[0].id, assessment.id]
        penalty = partial(_least_penalty, timetable, assessment, members)
        if entry := counting.counted(own, penalty if assessment.policy.late else no_penalty):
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
            yield Contender(None, [student], entry, len(own))


def contenders(assessment: Assessment, task: Task, now: datetime) -> list[Contender]:
    students = list(assessment.course.enrolments.filter(role=Role.STUDENT, active=True))
    if assessment.is_supervised:
        return list(_supervised(assessment, task, students, now))
    return list(_unsupervised(assessment, task, students))
