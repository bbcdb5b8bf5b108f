"""Regrading a task: a new result is stored beside each current one, and one switch swaps them.

Stored predictions are scored again where they serve; otherwise the file runs again. A job runs at
most one file, or scores for a moment, and then makes way for whatever is more urgent. The switch
also makes the new version current, so a submission that is still waiting is graded by it.
"""

import time

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from courseware import files, locks
from courseware.bank import engine
from courseware.bank.models import Task, TaskVersion
from courseware.grading import results
from courseware.grading.models import Result, Submission
from courseware.jobs.queue import Lease
from courseware.jobs.runner import MAX_TRIES
from courseware.refusal import Refused
from courseware.regrading.models import Regrade, ResultChange
from courseware.regrading.standing import Behind
from grader import contract, grading
from grader.contract import Kind, Mode, Owner, Status
from grader.sandbox import SandboxFailure
from grader.scoring.catalogue import needs_probabilities

BATCH = 25
SECONDS = 0.5  # of scoring in one job


def _graded(regrade: Regrade) -> QuerySet[Submission]:
    graded = Submission.objects.filter(task=regrade.task_id, is_check=False, result__isnull=False)
    return graded.order_by("id")


def _unstaged(regrade: Regrade) -> QuerySet[Submission]:
    staged = regrade.results.filter(submission=OuterRef("id"), old=OuterRef("result"))
    return _graded(regrade).filter(~Exists(staged))


def _may_end_otherwise(row: Result, new: contract.Task) -> bool:
    """Whether the run itself, and not just its score, depends on something that has changed."""
    old, status = row.version.card.task, Status(row.status)
    if status.owner is not Owner.STUDENT or old.forbid != new.forbid:
        return True
    if status is Status.SCORED:
        return False
    if old.limits != new.limits or needs_probabilities(old) != needs_probabilities(new):
        return True
    if new.kind is Kind.FUNCTION:  # it may have been turned away by the old reference's examples
        return status is Status.INVALID
    judged = [(task.metrics[:1], task.positive, task.predictions_file) for task in (old, new)]
    return status is Status.INVALID and judged[0] != judged[1]


def _rescored(row: Result, target: TaskVersion) -> contract.Result | None:
    if _may_end_otherwise(row, target.card.task):
        return None
    try:
        return grading.rescore(engine.prepared(target.prepared), results.from_row(row))
    except grading.NeedsRerun:
        return None


def _rerun(submission: Submission, target: TaskVersion, lease: Lease) -> contract.Result:
    """A file that defeats the grader on every try is set aside, so that it holds nobody up."""
    prepared, content = engine.prepared(target.prepared), files.get(submission.file)
    graded = engine.grader().grade(prepared, submission.name, content, Mode.GUARDED)
    if graded.status is Status.PLATFORM_ERROR and lease.job.tries < MAX_TRIES:
        raise SandboxFailure(graded.report.message)
    return graded


def _change(regrade: Regrade, submission: Submission, lease: Lease) -> ResultChange:
    old, target = submission.result, regrade.target
    assert old
    assert target
    change = ResultChange(regrade=regrade, submission=submission, old=old, rerun=False)
    done = regrade.undoes
    if done and (made := done.results.filter(submission=submission).first()):
        change.new = made.old
        if Status(made.old.status).owner is Owner.STUDENT or made.new_id == old.id:
            return change
    graded = _rescored(old, target)
    change.rerun = graded is None
    change.new = results.as_row(submission, target, graded or _rerun(submission, target, lease))
    return change


def _store(changes: list[ResultChange]) -> None:
    Result.objects.bulk_create(change.new for change in changes if change.new.pk is None)
    ResultChange.objects.bulk_create(
        changes,
        update_conflicts=True,
        unique_fields=["regrade", "submission"],
        update_fields=["old", "new", "rerun"],
    )


def stage(regrade: Regrade, lease: Lease) -> float | None:
    """Do the next few. Returns the share that is done, or None until the version is prepared."""
    assert regrade.target
    if regrade.target.error:
        raise Refused(f"The new version can't be used: {regrade.target.error}")
    if not regrade.target.prepared:
        return None
    changes: list[ResultChange] = []
    until = time.monotonic() + SECONDS
    waiting = _unstaged(regrade).select_related("result").prefetch_related("result__version")
    for submission in waiting[:BATCH]:
        changes.append(_change(regrade, submission, lease))
        if changes[-1].rerun or time.monotonic() > until:
            break
    if changes:
        with lease.batch(lease.job.progress):
            _store(changes)
    left = _unstaged(regrade).count()
    return 1 - left / max(left, _graded(regrade).count()) if left else 1


catch_up = stage


def lock(regrade: Regrade) -> None:
    """A worker takes the same lock to record a result."""
    locks.lock_id(Task, regrade.task_id or 0)


def switch(regrade: Regrade) -> None:
    if _unstaged(regrade).exists():
        raise Behind
    mine = regrade.results.filter(submission=OuterRef("id"))
    _graded(regrade).filter(Exists(mine)).update(result=Subquery(mine.values("new")))
    latest, done = regrade.target_id, regrade.undoes
    if done:
        untouched = regrade.task_latest_id == done.target_id
        latest = done.task_latest_id if untouched else regrade.task_latest_id
    Task.objects.filter(id=regrade.task_id or 0).update(
        current=regrade.target_id, latest=regrade.task_latest_id and latest
    )
