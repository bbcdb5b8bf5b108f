"""The jobs that describe an uploaded table and try its settings."""

from django.db.models import QuerySet

from courseware import files
from courseware.bank import engine
from courseware.datatasks.models import OUTCOMES, PROFILES, Draft
from courseware.jobs.models import Job
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from grader.authoring.proposing import profiling, trying
from grader.authoring.proposing.outcome import Outcome
from grader.datasets.limits import TableError
from grader.sandbox import Unavailable


def _unread(job: Job) -> None:
    Draft.objects.filter(id=job.subject).update(error=job.error)


@handler("profile_table", give_up=_unread)
def profile_table(lease: Lease) -> None:
    wanted, found, error = Draft.objects.filter(id=lease.job.subject), None, ""
    if draft := wanted.first():
        try:
            frame = profiling.read(files.get(draft.upload))
            if frame.shape[1] < 2:
                raise TableError("it has one column; a task needs a target and at least one more")
            lease.renew(progress=0.5)
            found = PROFILES.dump_python(profiling.describe(frame), mode="json")
        except TableError as fault:
            error = str(fault)
    with lease.finishing():
        wanted.update(profile_data=found, error=error)


def _still_wanted(job: Job) -> QuerySet[Draft]:
    return Draft.objects.filter(id=job.subject, trial=job.details["trial"])


def _conclude(job: Job, outcome: Outcome, data: str = "") -> None:
    _still_wanted(job).update(outcome_data=OUTCOMES.dump_python(outcome, mode="json"), data=data)


def _untried(job: Job) -> None:
    _conclude(job, Outcome(error=f"The trial failed, by no fault of your file. {job.error}"))


def _try(draft: Draft, lease: Lease) -> tuple[Outcome, str]:
    frame = profiling.read(files.get(draft.upload))
    seed = draft.course.seed("task", draft.slug, bits=128)
    try:
        data, outcome = trying.try_out(
            engine.grader(), frame, draft.choices, seed, lambda done: lease.renew(progress=done)
        )
    except Unavailable as problem:
        return Outcome(error=str(problem)), ""
    return outcome, files.put(data)


@handler("try_task", give_up=_untried)
def try_task(lease: Lease) -> None:
    draft = _still_wanted(lease.job).first()
    found = _try(draft, lease) if draft else None
    with lease.finishing():
        if found:
            _conclude(lease.job, *found)
