"""Loading a folder into a course that is in use, from the command line or from a zip.

The checks run for the preview, and again under the lock, since students may start in between.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from courseware import locks
from courseware.assessments import loading
from courseware.assessments.models import Assessment
from courseware.assessments.timetable import Timetable
from courseware.assessments.windows import Window
from courseware.assessments.worth import require_same_worth
from courseware.attempts import ending
from courseware.attempts.models import Attempt
from courseware.attempts.timing import follow_timetable
from courseware.competitions.arranging import require_ladder_free
from courseware.courses.models import Course, Role
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring import course as authored


def _under_way(course: Course, now: datetime, *where: Q) -> list[Attempt]:
    attempts = Attempt.objects.filter(*where, student__course=course, student__role=Role.STUDENT)
    live = attempts.filter(Q(deadline=None) | Q(deadline__gt=now), handed_in=None)
    return list(live.select_related("student", "assessment"))


def _cuts_short(attempt: Attempt, old: Window, new: Window, now: datetime) -> bool:
    """An untimed attempt may be left open for days, so its deadline can move to any time ahead."""
    limits = zip(new.limits, old.limits, strict=False)
    if any(after < before for after, before in limits) or (new.limits and not old.limits):
        return True
    earlier = new.last is not None and (old.last is None or new.last < old.last)
    return earlier and (attempt.timed or new.has_ended(now))


def _require_undisturbed(row: Assessment, spec: declared.Assessment, now: datetime) -> None:
    attempts, after = _under_way(row.course, now, Q(assessment=row)), copy(row)
    after.policy = spec
    students = [attempt.student for attempt in attempts]
    old, new = (Timetable(row.course, [each], students) for each in (row, after))
    for attempt in attempts:
        whose = attempt.student, attempt.sitting_id
        windows = old.of_sitting(row, *whose), new.of_sitting(after, *whose)
        if (row.published and not spec.published) or _cuts_short(attempt, *windows, now):
            raise Refused(
                f"Attempts at {row} are under way, and this would cut them short. "
                "Load it once they have ended, or change Times and rules in the browser."
            )


def _check(course: Course, found: loading.Plan) -> None:
    now, specs = timezone.now(), {spec.slug: spec for spec in found.assessments}
    for row in course.assessments.filter(slug__in=specs):
        spec = specs[row.slug]
        require_same_worth(row, spec)
        require_ladder_free(row, spec.ladder, now)
        _require_undisturbed(row, spec, now)
    changed = Q(assessment__items__task__slug__in=[task.slug for task in found.tasks], timed=True)
    if attempts := _under_way(course, now, changed):
        raise Refused(
            f"Attempts at {attempts[0].assessment} are under way, and this would change its task. "
            "Load it once they have ended."
        )


def plan(course: Course, folder: authored.Course, overwrite: bool = False) -> loading.Plan:
    found = loading.plan(course, folder, overwrite)
    _check(course, found)
    return found


def apply(
    course: Course,
    found: loading.Plan,
    trusted: bool = False,
    batch: loading.Batch = lambda done: transaction.atomic(),
    switch: loading.Transaction = transaction.atomic,
) -> None:
    @contextmanager
    def guarded() -> Iterator[None]:
        slugs = [spec.slug for spec in found.assessments]
        attempts = Attempt.objects.filter(assessment__course=course, assessment__slug__in=slugs)
        with switch():
            held = loading.lock(course)
            locks.lock_all(course.tasks.all())
            locks.lock_all(course.assessments.all())
            _check(held, found)
            ending.expire_overdue(attempts, now := timezone.now())
            yield
            follow_timetable(course, attempts, now)

    loading.apply(course, found, trusted, batch, guarded)
