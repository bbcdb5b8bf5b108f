"""Which of a student's submissions counts. Private scores play no part in the choice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from django.db.models import QuerySet

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import FEW
from courseware.courses.models import Enrolment
from courseware.grading.models import Submission
from grader.contract import Owner, Status

Penalty = Callable[[datetime], Fraction]
NOT_THE_STUDENTS = {None, *(status for status in Status if status.owner is not Owner.STUDENT)}


class Entry(NamedTuple):
    """What the choice needs to know of a submission."""

    id: int
    student: int
    assessment: int
    task: int
    attempt: int | None
    created: datetime
    picked: bool
    status: str | None
    score: float | None
    merit: float | None
    public_mark: float | None
    private_mark: float | None

    def share(self, penalty: Penalty, private: bool) -> Fraction:
        """Of the task's points."""
        mark = self.private_mark if private else self.public_mark
        return Fraction(round((mark or 0) * 10_000), 10_000) * (1 - penalty(self.created))


def entries(submissions: QuerySet[Submission]) -> list[Entry]:
    columns = ("status", "public_score", "public_merit", "public_mark", "private_mark")
    results = (f"result__{column}" for column in columns)
    rows = submissions.filter(is_check=False).values_list(*Entry._fields[:7], *results)
    return list(map(Entry._make, rows))


def by_student(
    assessments: Sequence[Assessment], students: Sequence[Enrolment]
) -> defaultdict[tuple[int, int], list[Entry]]:
    """The submissions that may count for each student, by their id and the assessment's."""
    submissions = Submission.objects.filter(assessment__in=assessments)
    found = defaultdict(list)
    for entry in entries(
        submissions.filter(student__in=students) if len(students) <= FEW else submissions
    ):
        found[entry.student, entry.assessment].append(entry)
    return found


def counted(made: Iterable[Entry], penalty: Penalty) -> Entry | None:
    """The pick, else the best on public rows after any late penalty. The earlier wins a tie."""
    return max(
        (entry for entry in made if entry.status == Status.SCORED),
        key=lambda e: (e.picked, e.share(penalty, private=False), e.merit or 0, -e.id),
        default=None,
    )


def unsettled(made: Sequence[Entry]) -> bool:
    """Whether the mark may yet change, because a run is waiting or failed by no fault of theirs."""
    return any(entry.status in NOT_THE_STUDENTS for entry in made)
