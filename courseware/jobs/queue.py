"""Adding jobs, and taking turns at them.

A job is a committed row. A worker claims one by raising its count of leases, passing over rows that
others are claiming, and every later write is conditional on that count. So a worker that
froze or died can't finish a job that another has taken over, and a lost, late or doubled wake-up
changes nothing. A lapsed lease makes a job claimable again, exactly like a waiting one.
"""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from courseware.jobs.models import Job, Priority
from courseware.jobs.waking import wake
from courseware.prepared import Prepared, update
from courseware.uncollected import uncollected

BUSY_SECONDS = 0.0005  # a free write lock is taken well within this
MAX_REST_SECONDS = 0.4
OUTAGE_PAUSE_SECONDS = 10  # the longest that an outage puts a job off, each time


def _counts(**which: object) -> QuerySet[Job, tuple[int]]:
    by_priority = Job.objects.filter(**which).values("priority").annotate(count=Count("*"))
    return by_priority.values_list("count")


def _ready(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(finished=None, free_at__lte=now)


def _in_turn(now: datetime) -> QuerySet[Job]:
    free = _ready(now).select_for_update(skip_locked=True, no_key=True)
    return free.order_by("priority", "owner_served", "id")


_last_turn = Prepared(
    lambda owner: Job.objects.filter(owner=owner).order_by("-id").values_list("owner_served")[:1],
    int,
)
_ahead = Prepared(
    lambda priority, id: _counts(
        finished=None, state=Job.State.WAITING, priority__lte=priority, id__lt=id
    ),
    *(int, int),
)
_ended = Prepared(lambda since: _counts(finished__gt=since), datetime)
_any_ready = Prepared(lambda now: _ready(now).values_list("id")[:1], datetime)
_next = Prepared(lambda now: _in_turn(now)[:1], datetime)
_of_owner = Prepared(
    lambda owner: (
        Job.objects.filter(owner=owner, finished=None)
        .select_for_update(skip_locked=True, no_key=True)
        .values_list("id")
    ),
    int,
)


class LeaseLost(Exception):
    """Another worker holds the job now."""


def enqueue(
    kind: str, subject: int, priority: Priority, owner: int | None = None, **details: Any
) -> Job:
    (served,) = (owner and _last_turn.first(owner)) or (0,)
    job = Job.objects.create(
        kind=kind,
        subject=subject,
        priority=priority,
        owner=owner,
        owner_served=served,
        details=details,
    )
    transaction.on_commit(wake, robust=True)
    return job


def enqueue_once(kind: str, subjects: list[int], priority: Priority) -> None:
    """Add a job for each subject that has none waiting. Doing such a job twice must be harmless."""
    waiting = Job.objects.filter(kind=kind, subject__in=subjects, state=Job.State.WAITING)
    if transaction.get_connection().in_atomic_block:  # or it could run before the caller commits
        waiting = waiting.select_for_update(no_key=True, skip_locked=True)
    known = set(waiting.filter(priority__lte=priority).values_list("subject", flat=True))
    new = [Job(kind=kind, subject=s, priority=priority) for s in subjects if s not in known]
    Job.objects.bulk_create(new)
    if subjects:
        transaction.on_commit(wake, robust=True)


def ahead_of(job: Job) -> int:
    """Roughly how many jobs will start before this one."""
    return sum(count for (count,) in _ahead(job.priority, job.id))


def pace_since(job: Job, now: datetime) -> timedelta:
    """How long the queue has taken to move up by one, while this job has been in it."""
    return (now - job.created) / (1 + sum(count for (count,) in _ended(job.created)))


@contextmanager
def brief_transaction() -> Iterator[None]:
    """With no full garbage collection inside it, which would hold up every save."""
    with uncollected(), transaction.atomic():
        yield


@dataclass(frozen=True)
class Lease:
    job: Job

    def _write(self, **fields: Any) -> None:
        mine = Job.objects.filter(id=self.job.id, lease=self.job.lease, state=Job.State.RUNNING)
        if not mine.update(**fields):
            raise LeaseLost

    def renew(self, **fields: Any) -> None:
        self._write(free_at=timezone.now() + settings.JOB_LEASE, **fields)

    @contextmanager
    def batch(self, progress: float = 0) -> Iterator[None]:
        """A transaction that commits only while the lease is held. Keep it under 50 ms.

        It then rests, so that the saves which queued behind it go first: for twice its own time,
        or for much longer if it found the database busy.
        """
        asked = time.monotonic()
        with brief_transaction():
            began = time.monotonic()
            self.renew(progress=progress)
            yield
        busy = began - asked > BUSY_SECONDS
        time.sleep(min(MAX_REST_SECONDS, (time.monotonic() - began) * (15 if busy else 2)))

    @contextmanager
    def finishing(self, error: str = "") -> Iterator[None]:
        """The transaction that writes the job's result and ends it, both or neither."""
        state = Job.State.FAILED if error else Job.State.DONE
        with brief_transaction():
            self._write(state=state, error=error, progress=1, finished=timezone.now())
            yield

    def retry(self, error: str) -> None:
        pause = timedelta(seconds=self.job.tries**2)
        self._write(state=Job.State.WAITING, error=error, free_at=timezone.now() + pause)

    def excuse(self) -> None:
        """Give the try back, even if the lease has lapsed and passed on meanwhile."""
        pause = timedelta(seconds=min(self.job.lease, OUTAGE_PAUSE_SECONDS))
        with transaction.atomic():
            Job.objects.filter(id=self.job.id, finished=None, tries__gt=0).update(
                tries=F("tries") - 1
            )
            with suppress(LeaseLost):
                self._write(state=Job.State.WAITING, free_at=timezone.now() + pause)


def claim(only: int | None = None, idle: bool = True) -> Lease | None:
    """Take the most urgent job, and among equals that of the user served least recently."""
    now = timezone.now()
    if idle and not _any_ready(now):
        return None  # without taking a lock
    with transaction.atomic():
        job = _next.first(now) if only is None else _in_turn(now).filter(id=only).first()
        if job is None:
            return None
        job.started = now = timezone.now()
        job.state, job.free_at = Job.State.RUNNING, now + settings.JOB_LEASE
        job.lease, job.tries = job.lease + 1, job.tries + 1
        job.worker = f"{socket.gethostname()}:{os.getpid()}"
        job.owner_served = now.timestamp() if job.owner else 0
        update(job, "state", "started", "free_at", "lease", "tries", "worker", "owner_served")
        if job.owner and (others := {other for (other,) in _of_owner(job.owner)} - {job.id}):
            Job.objects.filter(id__in=others).update(owner_served=job.owner_served)
    return Lease(job)
