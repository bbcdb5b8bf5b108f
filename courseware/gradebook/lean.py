"""Attempts with only what a mark needs: for a whole class, full rows cost several times as much.

They are read as text, which Django passes on untouched. Students whose attempts came out alike
share one tuple of them, which leaves the garbage collector little to walk through.
"""

from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db.models import Case, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Coalesce

from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt
from courseware.gradebook.cells import State

_fraction = lru_cache(maxsize=4096)(Fraction)
_STATE = Case(
    When(handed_in=None, then=Value(State.UNDER_WAY.value)),
    When(waiting=True, then=Value(State.WAITING.value)),
    default=Value(State.MARKED.value),
)


class LeanAttempt(NamedTuple):
    sitting_id: int | None
    state: str
    stored_share: str | None  # as text, which is quick to compare
    worked_until: datetime | None = None  # only where lateness can cost something

    @property
    def handed_in(self) -> bool:
        return self.state != State.UNDER_WAY

    @property
    def waiting(self) -> bool:
        return self.state == State.WAITING

    @property
    def share(self) -> Fraction | None:
        return None if self.stored_share is None else _fraction(self.stored_share)


Sat = tuple[Attempt | LeanAttempt, ...]


def _longer(before: Sat, stored: tuple[Any, ...]) -> Sat:
    return *before, LeanAttempt(*stored)


def by_student(
    attempts: QuerySet[Attempt], assessments: Sequence[Assessment]
) -> dict[tuple[int, int], Sat]:
    """An attempt that holds tasks comes whole, since its clock decides their lateness."""
    found: dict[tuple[int, int], Sat] = {}
    whole = [each for each in assessments if each.is_supervised and each.task_items]
    for attempt in attempts.filter(assessment__in=whole):
        key = attempt.student_id, attempt.assessment_id
        found[key] = *found.get(key, ()), attempt
    columns: list[Any] = ["student", "assessment", "sitting", _STATE, Cast("share", TextField())]
    rest = [each for each in assessments if each not in whole]
    for late, longer in ((False, cache(_longer)), (True, _longer)):
        chosen = [each for each in rest if bool(each.policy.late) is late]
        until = [Coalesce("worked_until", "started")] * late
        for row in attempts.filter(assessment__in=chosen).values_list(*columns, *until):
            key = row[:2]
            found[key] = longer(found.get(key, ()), row[2:])
    return found
