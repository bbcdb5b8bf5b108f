"""Keeping summaries fresh. A page reads the stored one, and orders another if it is stale.

A change by staff, such as a regrade, makes a summary stale at once. New work does so after a short
rest, or a page would never settle during an exam. Age covers the rest: practice, a person's marks,
and deadlines that pass.
"""

from datetime import datetime, timedelta

from django.db import transaction

from courseware import locks
from courseware.analysis.models import Summary
from courseware.attempts.models import Attempt
from courseware.courses.models import Course
from courseware.grading.models import Submission
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.regrading.models import Regrade

REST = timedelta(seconds=10)
KEEPS = timedelta(minutes=5)


def changes_in(course: Course) -> list[int | None]:
    applied = course.regrades.filter(state=Regrade.State.APPLIED).order_by("-id")
    return [rows.values_list("id", flat=True).first() for rows in (course.audit.all(), applied)]


def work_in(summary: Summary) -> list[int]:
    graded = Submission.objects.exclude(result=None)
    if summary.sort == Summary.Sort.TASK:
        return [graded.filter(task=summary.subject).count()]
    field = "assessment__course" if summary.sort == Summary.Sort.CLASS else "assessment"
    handed_in = Attempt.objects.exclude(handed_in=None)
    return [rows.filter(**{field: summary.subject}).count() for rows in (graded, handed_in)]


def _is_stale(course: Course, summary: Summary, now: datetime) -> bool:
    if summary.failed and summary.job and summary.job.finished:
        return now - summary.job.finished > KEEPS
    if summary.made is None or now - summary.made > KEEPS or summary.changes != changes_in(course):
        return True
    return now - summary.made > REST and summary.work != work_in(summary)


@transaction.atomic
def _order(summary: Summary) -> None:
    locks.lock(summary)
    held = Summary.objects.only("job").get(id=summary.id)
    summary.job = held.job if held.working else enqueue("summarise", held.id, Priority.CONTENT)
    summary.save(update_fields=["job"])


def current(
    course: Course, sort: Summary.Sort, subject: int, now: datetime, again: bool = False
) -> Summary:
    """The stored summary, which has no data until a worker has first made it."""
    stored = Summary.objects.select_related("job")
    summary, _ = stored.get_or_create(course=course, sort=sort, subject=subject)
    if not summary.working and (again or _is_stale(course, summary, now)):
        _order(summary)
    return summary
