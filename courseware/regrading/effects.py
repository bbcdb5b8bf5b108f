"""Whose marks a regrade changes, and by how much.

The gradebook itself says: one Book is read, and asked for each mark twice, once with the old totals
and results put into it and once with the new. So late penalties, the attempt or submission that
counts and overrides all play their usual part, and the answer is the same before and after the
switch.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Count, F, Q
from django.utils import timezone
from pydantic import TypeAdapter

from courseware.assessments.listing import assessments_of
from courseware.courses.models import Role
from courseware.gradebook.book import Book
from courseware.grading.counting import NOT_THE_STUDENTS, as_reported
from courseware.regrading.models import Regrade
from grader.contract import Status

_OF_RESULT = {
    "status": "status",
    "score": "public_score",
    "merit": "public_merit",
    "public_mark": "public_mark",
    "private_mark": "private_mark",
    "rung": "rung",
}


class Move(NamedTuple):
    assessment: int
    student: int
    before: Fraction
    after: Fraction

    @property
    def difference(self) -> Fraction:
        return self.after - self.before


@dataclass(frozen=True)
class Effect:
    moves: list[Move] = field(default_factory=list)
    tally: dict[str, int] = field(default_factory=dict)
    work: list[tuple[int, int, int]] = field(default_factory=list)  # pieces, as a Move is keyed

    def bears_out(self, preview: Effect) -> bool:
        """Whether each mark moves as previewed, but for students whose work came in since."""
        new_work = {entry[:2] for entry in set(self.work) ^ set(preview.work)}
        now, then = (
            {move[:2]: move.difference for move in effect.moves if move[:2] not in new_work}
            for effect in (self, preview)
        )
        return now == then


EFFECTS = TypeAdapter(Effect)


def stored(regrade: Regrade) -> Effect:
    return EFFECTS.validate_python(regrade.effect)


def _totals(regrade: Regrade, book: Book) -> Callable[[bool], None]:
    rows = regrade.slots.exclude(share=None).exclude(old_share=None)
    shares = {row[0]: row[1:] for row in rows.values_list("attempt", "old_share", "share")}

    def put(after: bool) -> None:
        for attempts in book.attempts.values():
            for attempt in attempts:
                if attempt.id in shares:
                    attempt.share = shares[attempt.id][after]

    return put


def _results(regrade: Regrade, book: Book) -> Callable[[bool], None]:
    def put(after: bool) -> None:
        columns = (f"{'new' if after else 'old'}__{column}" for column in _OF_RESULT.values())
        rows = regrade.results.values_list("submission", *columns)
        found = {row[0]: dict(zip(_OF_RESULT, row[1:], strict=True)) for row in rows}
        for entries in book.entries.values():
            entries[:] = as_reported([e._replace(**found.get(e.id, {})) for e in entries])

    return put


def _tally(regrade: Regrade) -> dict[str, int]:
    if regrade.task_id:
        ours = Q(new__status__in=NOT_THE_STUDENTS - {None})
        lost = Q(old__status=Status.SCORED) & ~Q(new__status=Status.SCORED) & ~ours
        return regrade.results.aggregate(
            submissions=Count("id"),
            run_again=Count("id", filter=Q(rerun=True)),
            unscored=Count("id", filter=lost),
            set_aside=Count("id", filter=ours),
        )
    return regrade.slots.aggregate(
        answers=Count("id"),
        under_way=Count("id", filter=Q(attempt__handed_in=None)),
        left=Count("id", filter=Q(stranded=True)),
        overridden=Count("id", filter=Q(by_hand=True) & ~Q(variant=F("old_variant"))),
    )


def measure(regrade: Regrade) -> Effect:
    course = regrade.course
    touched = Q(id=regrade.assessment_id)
    if regrade.task:
        touched = Q(id__in=regrade.task.submissions.values("assessment"))
    assessments = list(assessments_of(course).filter(touched))
    students = list(course.enrolments.filter(role=Role.STUDENT))
    book = Book(course, assessments, students, timezone.now())
    put = (_results if regrade.task_id else _totals)(regrade, book)
    pairs = [(assessment, student) for assessment in assessments for student in students]

    def marks(after: bool) -> list[Fraction]:
        put(after)
        return [book.cell(*pair).earned or Fraction(0) for pair in pairs]

    effect = Effect(tally=_tally(regrade))
    for (assessment, student), before, after in zip(pairs, marks(False), marks(True), strict=True):
        key = student.id, assessment.id
        pieces = sum(bool(attempt.handed_in) for attempt in book.attempts[key])
        pieces += sum(entry.status is not None for entry in book.entries[key])
        effect.work.append((assessment.id, student.id, pieces))
        if before != after:
            effect.moves.append(Move(assessment.id, student.id, before, after))
    return effect
