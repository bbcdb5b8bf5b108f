"""Running claimed jobs, one at a time in each worker process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from courseware.jobs.models import Job
from courseware.jobs.queue import Lease, LeaseLost, claim
from courseware.jobs.registry import CHORES, HANDLERS, WARM_UPS

MAX_TRIES = 4
SWEEP_SECONDS = 1.0
TIDY_SECONDS = 3600
KEEP_DONE = timedelta(days=7)

log = logging.getLogger(__name__)
_busy = threading.Lock()


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        with suppress(LeaseLost):
            while not over.wait(settings.JOB_LEASE.total_seconds() / 4):
                try:
                    lease.renew()
                except DatabaseError:
                    log.warning("Could not renew the lease of job %s", lease.job.id)
                finally:
                    connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _give_up(lease: Lease, error: str) -> None:
    job = lease.job
    job.error = error
    with lease.finishing(error):
        if give_up := HANDLERS[job.kind].give_up:
            give_up(job)


def _run(lease: Lease) -> None:
    job = lease.job
    if job.tries > MAX_TRIES:
        _give_up(lease, "Its worker stopped every time that it ran.")
        return
    try:
        with _renewing(lease):
            HANDLERS[job.kind].run(lease)
    except LeaseLost:
        raise
    except Exception as error:
        log.exception("Job %s (%s) failed on try %s", job.id, job.kind, job.tries)
        cause = f"{type(error).__name__}: {error}"
        if job.tries < MAX_TRIES:
            lease.retry(cause)
        else:
            _give_up(lease, cause)


@cache
def _find_work() -> None:
    autodiscover_modules("work")


def drain(only: int | None = None) -> None:
    """Run jobs, or just the one with this id, until none is ready."""
    with _busy:
        _find_work()
        while lease := claim(only):
            with suppress(LeaseLost):
                _run(lease)


def _drain_if_idle() -> None:
    if not _busy.locked():
        drain()


def _tidy() -> None:
    Job.objects.filter(state=Job.State.DONE, finished__lt=timezone.now() - KEEP_DONE).delete()


def _repeat(step: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            close_old_connections()
            step()
        except Exception:
            log.exception("The sweep failed in %s", step.__name__)
        stop.wait(seconds)
    connection.close()


def sweep(stop: threading.Event) -> None:
    """Until told to stop, run whatever no message announced: retries and lapsed leases too.

    Each chore has a thread of its own, so that no run of jobs holds it up.
    """
    with _busy:
        _find_work()
        for step, seconds in [(_tidy, TIDY_SECONDS), *((each, SWEEP_SECONDS) for each in CHORES)]:
            threading.Thread(target=_repeat, args=(step, seconds, stop), daemon=True).start()
        for warm_up in WARM_UPS:
            warm_up()
    _repeat(_drain_if_idle, SWEEP_SECONDS, stop)
