"""Grading again a submission that failed by our fault or the task's."""

from django.db import transaction
from django.db.models import QuerySet

from courseware import locks
from courseware.bank.models import Task
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.grading.counting import NOT_THE_STUDENTS
from courseware.grading.models import Result, Submission
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.refusal import Refused


def set_aside(course: Course) -> QuerySet[Submission]:
    failed = Result.objects.filter(status__in=NOT_THE_STUDENTS - {None})  # few, and indexed
    return Submission.objects.filter(result__in=failed, task__course=course)


@transaction.atomic
def grade_again(by: Enrolment, submission: Submission, why: str = "") -> None:
    """It waits again as it first did, with its own time of submission, and costs no attempt."""
    locks.lock_id(Task, submission.task_id)
    if not set_aside(by.course).filter(id=submission.id).update(result=None):
        raise Refused("Only a submission that was set aside by no fault of its own is run again.")
    owner = submission.student.user_id
    job = enqueue("grade", submission.id, Priority.CONTENT, owner, free=True)
    Submission.objects.filter(id=submission.id).update(job=job)
    what = f"submission {submission.id} of {submission.student} to {submission.task}"
    audit.record(by, f"Had {what} graded again", why)
