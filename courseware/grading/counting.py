"""Which of a student's submissions counts. Private scores play no part in the choice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from django.db.models import BinaryField, Case, Q, QuerySet, When

from courseware.assessments.models import Assessment
from courseware.assessments.timetable import FEW
from courseware.courses.models import Enrolment
from courseware.grading.entrants import memberships
from courseware.grading.models import Submission
from grader.contract import Owner, Status
from grader.scoring import ladder

Penalty = Callable[[datetime], Fraction]
NOT_THE_STUDENTS = {None, *(status for status in Status if status.owner is not Owner.STUDENT)}


@lru_cache(maxsize=16_384)
def _ten_thousandths(count: int) -> Fraction:
    return Fraction(count, 10_000)


class Entry(NamedTuple):
    """What the choice needs to know of a submission."""

    id: int
    student: int  # who made it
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
    team: int | None = None
    turn: int = 0
    rung: bytes | None = None
    laddered: bool = False  # its assessment has the Ladder
    held: bool = False  # the Ladder kept its public score back, and it carries the last reported

    def share(self, penalty: Penalty, private: bool) -> Fraction:
        """Of the task's points."""
        mark = self.private_mark if private else self.public_mark
        whole, lost = _ten_thousandths(round((mark or 0) * 10_000)), penalty(self.created)
        return whole * (1 - lost) if lost else whole


def entries(submissions: QuerySet[Submission], laddered: Sequence[Assessment] = ()) -> list[Entry]:
    """As they were scored. What students may know of them is `as_reported`."""
    columns = ("status", "public_score", "public_merit", "public_mark", "private_mark")
    fields = [*Entry._fields[:7], *(f"result__{column}" for column in columns), "team", "turn"]
    rows = submissions.filter(is_check=False)
    if not laddered:
        return [Entry(*row) for row in rows.values_list(*fields)]
    ids = {assessment.id for assessment in laddered}
    rung = Case(When(assessment__in=ids, then="result__rung"), output_field=BinaryField())
    return [Entry._make((*row, row[2] in ids, False)) for row in rows.values_list(*fields, rung)]


def as_reported(made: list[Entry]) -> list[Entry]:
    """One entrant's entries, with no more of their public scores than the Ladder reports.

    They climb in the order of grading, so that a slow run never changes what was said of a later
    one, and across attempts, so that starting again gives no fresh look.
    """
    climbers = defaultdict(list)
    for entry in made:
        if entry.laddered and entry.rung:
            climbers[entry.task].append(entry)
    told = {}
    for climb in climbers.values():
        climb.sort(key=lambda entry: (entry.turn, entry.id))
        best = climb[0]
        for entry, shown in zip(climb, ladder.reported(e.rung or b"" for e in climb), strict=True):
            best = entry if shown else best
            if entry.held or not shown:
                told[entry.id] = entry._replace(
                    score=best.score,
                    merit=best.merit,
                    public_mark=best.public_mark,
                    rung=best.rung,
                    held=not shown,
                )
    return [told.get(entry.id, entry) for entry in made] if told else made


def reported(submissions: QuerySet[Submission], assessment: Assessment) -> list[Entry]:
    """Of all that one entrant submitted to a task."""
    return as_reported(entries(submissions, [assessment] if assessment.policy.ladder else ()))


def by_student(
    assessments: Sequence[Assessment], students: Sequence[Enrolment] | None, task: int | None = None
) -> defaultdict[tuple[int, int], list[Entry]]:
    """The submissions that may count for each student, by their id and the assessment's.

    None for `students` means everyone.
    """
    submissions = Submission.objects.filter(assessment__in=assessments)
    few = students if students is not None and len(students) <= FEW else None
    team_of = memberships(assessments, few)
    if few is not None:
        makers = {student.id for student in few} | {student for student, _ in team_of}
        submissions = submissions.filter(Q(student__in=makers) | Q(team__in={*team_of.values()}))
    if task:
        submissions = submissions.filter(task=task)
    laddered = [assessment for assessment in assessments if assessment.policy.ladder]
    supervised = {assessment.id for assessment in assessments if assessment.is_supervised}
    found: defaultdict[tuple[int, int], list[Entry]] = defaultdict(list)
    shared: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in entries(submissions, laddered):
        key = entry.student, entry.assessment
        team = None if entry.assessment in supervised else entry.team or team_of.get(key)
        (shared[team] if team else found[key]).append(entry)
    if laddered:
        for made in (*found.values(), *shared.values()):
            made[:] = as_reported(made)
    found.update((key, list(shared[team])) for key, team in team_of.items())
    return found


def _rank(entry: Entry, worth: Fraction | None = None) -> tuple[Fraction | float, ...]:
    mark = (entry.public_mark or 0) if worth is None else worth
    return entry.picked, mark, entry.merit or 0, not entry.held, -entry.id


def counted(made: Iterable[Entry], penalty: Penalty) -> Entry | None:
    """The pick, else the best on public rows after any late penalty. The earlier wins a tie."""
    scored = [entry for entry in made if entry.status == Status.SCORED]
    if len(scored) <= 1:
        return scored[0] if scored else None
    leader = max(scored, key=_rank)
    if not penalty(leader.created):  # a penalty can only set the others further back
        return leader
    return max(scored, key=lambda entry: _rank(entry, entry.share(penalty, private=False)))


def unsettled(made: Sequence[Entry]) -> bool:
    """Whether the mark may yet change, because a run is waiting or failed by no fault of theirs."""
    return any(entry.status in NOT_THE_STUDENTS for entry in made)
