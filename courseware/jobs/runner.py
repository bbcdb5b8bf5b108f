"""Running claimed jobs, one at a time in each worker process.

A job has a few tries. An error or the death of its worker uses one, and after the last it is given
up. An outage of the database, the disk or the file store uses none, however long it lasts.
"""

import errno
import logging
import mmap
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from courseware.jobs import outages
from courseware.jobs.models import Job
from courseware.jobs.queue import Lease, LeaseLost, claim
from courseware.jobs.registry import CHORES, HANDLERS, WARM_UPS
from courseware.redaction import of_exception
from courseware.refusal import Refused
from grader.contract import AuthorError
from grader.sandbox import SandboxFailure

MAX_TRIES = 4
LAPSES_EXCUSED = 10  # after which it is the job itself that stalls its workers
SWEEP_SECONDS = 1.0
TIDY_SECONDS = 3600
KEEP_DONE = timedelta(days=7)
SCRATCH_BYTES = 512 << 20  # with less free temporary space, the sandbox may refuse to run

log = logging.getLogger(__name__)
_busy = threading.Lock()
_stopping = mmap.mmap(-1, 1)  # shared by a worker and the slots that it forks


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        with suppress(LeaseLost):
            while not over.wait(settings.JOB_LEASE.total_seconds() / 4):
                try:
                    lease.renew()
                except Error as error:
                    outages.report(error, "Renewing a lease")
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


def _cause(error: Exception) -> str:
    """What is stored, and so what staff read. Only a message written for them is kept whole."""
    if isinstance(error, Refused | AuthorError):
        return f"{type(error).__name__}: {error}"
    return of_exception(error)


def _try(lease: Lease) -> None:
    job = lease.job
    if job.tries > MAX_TRIES:
        _give_up(lease, "Its worker stopped every time that it ran.")
        return
    try:
        with _renewing(lease):
            HANDLERS[job.kind].run(lease)
    except Exception as error:
        if isinstance(error, LeaseLost) or outages.behind(error):
            raise
        cramped = shutil.disk_usage(tempfile.gettempdir()).free < SCRATCH_BYTES
        if cramped and isinstance(error, SandboxFailure):
            raise OSError(errno.ENOSPC, "Too little temporary space") from error
        log.exception("Job %s (%s) failed on try %s", job.id, job.kind, job.tries)
        cause = _cause(error)
        if job.tries < MAX_TRIES:
            lease.retry(cause)
        else:
            _give_up(lease, cause)


def _excuse(lease: Lease) -> None:
    """Wait for as long as the database takes no writes: no other job could run meanwhile."""
    while True:
        try:
            return lease.excuse()
        except Error as error:
            if stopping() or not outages.behind(error):
                raise
        time.sleep(SWEEP_SECONDS)
        close_old_connections()


def _run(lease: Lease) -> bool:
    """Whether it is worth trying another job at once."""
    try:
        _try(lease)
    except LeaseLost:
        if lease.job.lease <= LAPSES_EXCUSED:  # we were frozen or cut off, but it did not kill us
            _excuse(lease)
    except Exception as error:
        if not (outage := outages.behind(error)):
            raise
        outages.note(outage)
        _excuse(lease)
        return False
    return True


@cache
def find_work() -> None:
    autodiscover_modules("work")


def drain(only: int | None = None) -> None:
    """Run jobs, or just the one with this id, until none is ready."""
    with _busy:
        find_work()
        idle = True
        while not stopping() and (lease := claim(only, idle)) and _run(lease):
            idle = False


def stopping() -> bool:
    return bool(_stopping[0])


def take_no_more() -> None:
    _stopping[0] = 1


def finish_job_in_hand() -> None:
    if stopping():
        with _busy:
            pass


def _drain_if_idle() -> None:
    if not _busy.locked():
        drain()


def _tidy() -> None:
    Job.objects.filter(state=Job.State.DONE, finished__lt=timezone.now() - KEEP_DONE).delete()


def attempt(step: Callable[[], None]) -> None:
    """Take a step that will come round again, so that its failure is only logged."""
    try:
        close_old_connections()
        step()
    except Exception as error:
        outages.report(error, f"The step {step.__name__}")


def _repeat(step: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        attempt(step)
        unused = connection.health_check_enabled and not connection.health_check_done
        if unused or seconds > SWEEP_SECONDS:  # PostgreSQL's connections are few
            connection.close()
        stop.wait(seconds)
    connection.close()


def sweep(stop: threading.Event) -> None:
    """Until told to stop, run whatever no message announced: retries and lapsed leases too.

    Each chore has a thread of its own, so that no run of jobs holds it up.
    """
    with _busy:
        find_work()
        for step, seconds in [(_tidy, TIDY_SECONDS), *((each, SWEEP_SECONDS) for each in CHORES)]:
            threading.Thread(target=_repeat, args=(step, seconds, stop), daemon=True).start()
        for warm_up in WARM_UPS:
            attempt(warm_up)
    _repeat(_drain_if_idle, SWEEP_SECONDS, stop)
