"""What an instructor does with a regrade: have it previewed, then apply or discard it."""

from django.db import transaction

from courseware import locks
from courseware.courses.models import Enrolment
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import enqueue
from courseware.refusal import Refused
from courseware.regrading import standing
from courseware.regrading.models import Regrade

MAX_BUSY = 10  # regrades that a course may have with the workers at once
MAX_REASON = 500
BUSY = (Regrade.State.PREVIEWING, Regrade.State.APPLYING)


def next_job(regrade: Regrade) -> Job:
    """Both priorities come after exams and homework."""
    return enqueue("regrade", regrade.id, Priority.BULK if regrade.task_id else Priority.CONTENT)


def _hand_to_worker(regrade: Regrade, state: Regrade.State) -> None:
    if regrade.course.regrades.filter(state__in=BUSY).exclude(id=regrade.id).count() >= MAX_BUSY:
        raise Refused(f"{MAX_BUSY} regrades are being worked on. Wait for one, or discard one.")
    regrade.state, regrade.notice, regrade.job = state, "", next_job(regrade)
    regrade.save(update_fields=["state", "notice", "job", "by", "why"])


@transaction.atomic
def open_preview(regrade: Regrade) -> Regrade:
    """Store a proposed regrade, and have a worker work out its effect."""
    locks.lock(regrade.course)
    regrade.basis = standing.applied_to_subject(regrade).count()
    regrade.save()
    _hand_to_worker(regrade, Regrade.State.PREVIEWING)
    return regrade


def _locked(regrade: Regrade, *states: Regrade.State) -> Regrade:
    locks.lock(regrade.course, regrade)
    found = Regrade.objects.get(id=regrade.id)
    if found.state not in states:
        raise Refused(f"That can't be done now: its state is “{found.get_state_display()}”.")
    return found


@transaction.atomic
def refresh(regrade: Regrade) -> None:
    """Work the preview out again. It takes up a regrade that failed where it stopped."""
    found = _locked(regrade, Regrade.State.READY, Regrade.State.FAILED)
    standing.require_fresh(found)
    _hand_to_worker(found, Regrade.State.PREVIEWING)


@transaction.atomic
def apply(by: Enrolment, regrade: Regrade, edition: int | None, why: str) -> None:
    """`edition` names the preview that the instructor read."""
    found = _locked(regrade, Regrade.State.READY)
    if not 0 < len(why.strip()) <= MAX_REASON:
        raise Refused(f"Give a reason, in at most {MAX_REASON} characters.")
    if edition != found.edition:
        raise Refused("The preview has changed since you opened it. Read it again, then apply.")
    standing.require_fresh(found)
    found.by, found.why = by, why.strip()
    _hand_to_worker(found, Regrade.State.APPLYING)


@transaction.atomic
def discard(regrade: Regrade) -> None:
    found = _locked(regrade, *BUSY, Regrade.State.READY, Regrade.State.FAILED)
    found.state, found.job, found.effect = Regrade.State.DISCARDED, None, {}
    found.save(update_fields=["state", "job", "effect"])
    found.slots.all().delete()
    found.results.all().delete()
