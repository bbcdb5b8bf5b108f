"""The job that grades a submission."""

from datetime import timedelta

from django.utils import timezone

from courseware import files
from courseware.bank import engine
from courseware.bank.models import Task, TaskVersion
from courseware.courses.models import AuditEntry
from courseware.grading import results
from courseware.grading.models import Submission
from courseware.jobs.models import Job
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler, warm_up
from courseware.locks import lock
from courseware.prepared import Prepared
from grader.contract import Mode, Report, Result, Status
from grader.sandbox import SandboxFailure

QUEUEING = timedelta(seconds=0.25)  # a job that waited this long has others behind it
OUR_FAULT = (
    "We could not grade this, by no fault of yours. It cost no attempt, and staff were told."
)

_submission = Prepared(
    lambda id: Submission.objects.filter(id=id).select_related("task__current"), int
)
_hold = Prepared(
    lambda task: Task.objects.select_for_update(no_key=True).filter(id=task).values_list("current"),
    int,
)


warm_up(files.warm_up)


class GraderFailed(SandboxFailure):
    """The platform's own failure, which is worth another try."""


def _load(job: Job) -> tuple[Submission, TaskVersion]:
    (submission,) = _submission(job.subject)
    assert submission.task.current, "a task takes submissions only once it is prepared"
    return submission, submission.task.current


def _set_aside(job: Job) -> None:
    submission, version = _load(job)
    lock(submission.task)
    failure = Result(Report(Status.PLATFORM_ERROR, OUR_FAULT))
    results.record(results.as_row(submission, version, failure))
    what = f"Set aside submission {submission.id} of {submission.student} to {submission.task}"
    AuditEntry.objects.create(course_id=submission.task.course_id, what=what, why=job.error)


@handler("grade", give_up=_set_aside)
def grade(lease: Lease) -> None:
    submission, version = _load(lease.job)
    mode = Mode.CHECK if submission.is_check else Mode.GUARDED
    prepared, grader = engine.prepared(version.prepared), engine.grader()
    with grader.sandbox.hurried(timezone.now() - lease.job.created > QUEUEING):
        graded = grader.grade(prepared, submission.name, files.get(submission.file), mode)
    if graded.status is Status.PLATFORM_ERROR:
        raise GraderFailed(graded.report.message)
    row = results.as_row(submission, version, graded)
    with lease.finishing():
        if _hold(version.task_id) != [(version.id,)]:
            raise GraderFailed("The task changed while it was being graded.")
        results.record(row, free=lease.job.details.get("free", False))
