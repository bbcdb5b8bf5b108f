"""A worker slot's heartbeat.

The sandbox and the broker can each take seconds to answer, so each is checked by a chore of its
own, and the heartbeat carries what they last found.
"""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from importlib.metadata import version

from celery.signals import worker_process_shutdown
from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from courseware.bank import engine
from courseware.jobs.registry import Chore, chore, warm_up
from courseware.operations.models import WorkerSlot
from courseware.operations.workers import BEAT, FORGOTTEN_AFTER, Sandbox
from courseware.privacy import exporting, sheets
from courseware.redaction import scrubbed
from grader.sandbox import SandboxFailure

RECHECK_BROKEN = timedelta(minutes=5)  # each try starts a new warm parent
VERSION = version("heldout")


@dataclass
class Health:
    warming: bool = False
    sandbox: Sandbox = Sandbox.STARTING
    sandbox_note: str = ""
    broker_problem: str = ""


health = Health()


def _paced(pause: Callable[[], timedelta]) -> Callable[[Chore], Chore]:
    def decorate(run: Chore) -> Chore:
        last: float | None = None

        @wraps(run)
        def when_due() -> None:
            nonlocal last
            if last is None or time.monotonic() - last >= pause().total_seconds():
                last = time.monotonic()
                run()

        return when_due

    return decorate


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


@chore
@_paced(lambda: BEAT)
def beat() -> None:
    now = timezone.now()
    fields = {
        "host": socket.gethostname(),
        "worker": os.getppid(),
        "version": VERSION,
        "seen": now,
        "sandbox": health.sandbox,
        "sandbox_note": health.sandbox_note,
        "broker_problem": health.broker_problem,
    }
    if not WorkerSlot.objects.filter(name=_name()).update(**fields):
        WorkerSlot.objects.filter(seen__lt=now - FORGOTTEN_AFTER).delete()
        WorkerSlot.objects.create(name=_name(), **fields)


@worker_process_shutdown.connect
def sign_off(**_: object) -> None:
    with suppress(DatabaseError):
        WorkerSlot.objects.filter(name=_name()).delete()


@warm_up
def note_warming() -> None:
    """The bank's warm-up has made the grader by now, so the check can't make a second."""
    health.warming = True


@chore
@_paced(lambda: RECHECK_BROKEN if health.sandbox is Sandbox.BROKEN else timedelta(seconds=3))
def check_sandbox() -> None:
    if health.warming:
        try:
            health.sandbox_note = str(engine.grader().sandbox.check())
            health.sandbox = Sandbox.OK
        except SandboxFailure as failure:
            health.sandbox, health.sandbox_note = Sandbox.BROKEN, scrubbed(str(failure))


def broker_problem() -> str:
    if not settings.REDIS_URL:
        folder = settings.DATA_DIR / "broker"
        return "" if os.access(folder, os.W_OK) else f"{folder} is missing or can't be written."
    import redis

    from courseware.operations import broker

    try:
        with broker.client() as client:
            client.ping()
    except redis.RedisError as error:
        return scrubbed(str(error))
    return ""


@chore
@_paced(lambda: BEAT)
def check_broker() -> None:
    health.broker_problem = broker_problem()


@chore
@_paced(lambda: timedelta(minutes=10))
def discard_old() -> None:
    exporting.discard_old()
    sheets.discard_old()
