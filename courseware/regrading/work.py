"""The job that takes a regrade one step on: towards its preview, or towards its switch.

A regrade names the one job that may act for it, so discarding it stops the work wherever it is.
"""

from contextlib import suppress
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from courseware import locks
from courseware.courses import audit
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.jobs.registry import handler
from courseware.refusal import Refused
from courseware.regrading import effects, slots, standing, submissions
from courseware.regrading.deciding import BUSY, next_job
from courseware.regrading.effects import EFFECTS, Effect
from courseware.regrading.models import Regrade

ROUNDS = 5  # of catching up and trying to switch, in one job
PAUSE = timedelta(seconds=1)
MOVED = (
    "Nothing was applied: marks or rules changed after your preview. This is the effect now. "
    "Read it, then apply again."
)


def _served_by(job: Job) -> QuerySet[Regrade]:
    return Regrade.objects.filter(id=job.subject, job=job, state__in=BUSY)


def _fail(job: Job, notice: str) -> None:
    _served_by(job).update(state=Regrade.State.FAILED, notice=notice)


def _give_up(job: Job) -> None:
    _fail(job, f"Something went wrong on our side, and no mark was changed. {job.error}")


def _carry_on(regrade: Regrade, lease: Lease, done: float | None) -> None:
    with lease.finishing():
        job = next_job(regrade)
        job.progress = done or 0
        if done is None:
            job.free_at += PAUSE
        job.save(update_fields=["progress", "free_at"])
        _served_by(lease.job).update(job=job)


def _show(lease: Lease, effect: Effect, notice: str) -> None:
    data = EFFECTS.dump_python(effect, mode="json")
    with lease.finishing():
        _served_by(lease.job).update(
            state=Regrade.State.READY, effect=data, notice=notice, edition=F("edition") + 1
        )


def _switch(regrade: Regrade, lease: Lease) -> None:
    subject = submissions if regrade.task_id else slots
    with lease.finishing():
        locks.lock(regrade.course)  # or an edit that is being saved would replace the new version
        if not _served_by(lease.job).update(state=Regrade.State.APPLIED):
            return
        subject.lock(regrade)
        standing.require_fresh(regrade)
        subject.switch(regrade)
        Regrade.objects.filter(id=regrade.undoes_id or 0).update(state=Regrade.State.UNDONE)
        audit.record(regrade.by, f"Regrade {regrade.id}. {regrade}", regrade.why)
        job = enqueue("regrade_record", regrade.id, Priority.CONTENT)
        Regrade.objects.filter(id=regrade.id).update(applied=timezone.now(), job=job)


def _advance(regrade: Regrade, lease: Lease) -> None:
    subject = submissions if regrade.task_id else slots
    standing.require_fresh(regrade)
    if (done := subject.stage(regrade, lease)) != 1:
        return _carry_on(regrade, lease, done)
    effect = effects.measure(regrade)
    if regrade.state == Regrade.State.PREVIEWING:
        return _show(lease, effect, "")
    if not effect.bears_out(effects.stored(regrade)):
        return _show(lease, effect, MOVED)
    for _ in range(ROUNDS):
        if (done := subject.catch_up(regrade, lease)) != 1:
            break
        with suppress(standing.Behind):
            return _switch(regrade, lease)
    return _carry_on(regrade, lease, done)


@handler("regrade", give_up=_give_up)
def step(lease: Lease) -> None:
    try:
        if regrade := _served_by(lease.job).first():
            _advance(regrade, lease)
        else:
            with lease.finishing():
                return
    except Refused as refusal:
        with lease.finishing():
            _fail(lease.job, str(refusal))


@handler("regrade_record")
def record(lease: Lease) -> None:
    """Keep the effect that it really had, with the work that came in after its preview."""
    regrade = Regrade.objects.get(id=lease.job.subject)
    slots.settle(regrade, lease)
    data = EFFECTS.dump_python(effects.measure(regrade), mode="json")
    with lease.finishing():
        Regrade.objects.filter(id=regrade.id).update(effect=data)
