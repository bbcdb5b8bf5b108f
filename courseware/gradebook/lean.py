"""Attempts with only what a mark needs: for a whole class, full rows cost several times as much."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Case, QuerySet, TextField, When
from django.db.models.functions import Cast, Coalesce

from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt

_fraction = lru_cache(maxsize=4096)(Fraction)


class LeanAttempt(NamedTuple):
    sitting_id: int | None
    handed_in: bool
    worked_until: datetime | None  # only where lateness can cost something
    stored_share: str | None  # as text, which is quick to compare
    waiting: bool

    @property
    def share(self) -> Fraction | None:
        return None if self.stored_share is None else _fraction(self.stored_share)


def by_student(
    attempts: QuerySet[Attempt], assessments: Sequence[Assessment]
) -> defaultdict[tuple[int, int], list[Attempt | LeanAttempt]]:
    """An attempt that holds tasks comes whole, since its clock decides their lateness."""
    found: defaultdict[tuple[int, int], list[Attempt | LeanAttempt]] = defaultdict(list)
    whole = [each for each in assessments if each.is_supervised and each.task_items]
    for attempt in attempts.filter(assessment__in=whole):
        found[attempt.student_id, attempt.assessment_id].append(attempt)
    with_late = [each for each in assessments if each.policy.late]
    rows = attempts.exclude(assessment__in=whole).values_list(
        "student",
        "assessment",
        "sitting",
        Case(When(handed_in=None, then=0), default=1),
        Case(When(assessment__in=with_late, then=Coalesce("worked_until", "started"))),
        Cast("share", TextField()),
        "waiting",
    )
    for student, assessment, sitting, handed_in, until, share, waiting in rows:
        lean = LeanAttempt(sitting, bool(handed_in), until, share, waiting)
        found[student, assessment].append(lean)
    return found
