"""Is any worker alive, and can each one grade? They may be on other machines."""

from collections.abc import Iterator
from importlib.metadata import version

from django.conf import settings
from django.db import Error
from django.utils import timezone

from courseware.attempts.models import Heartbeat
from courseware.backups.locks import embedded_database
from courseware.config.doctor.findings import Finding, broken, ok, warning
from courseware.operations import workers

START = "Start `heldout worker`, or `heldout up`."


def _faults(worker: workers.Worker) -> Iterator[Finding]:
    who, there = f"The worker on {worker.host}", f"Run `heldout doctor` on {worker.host}."
    if worker.sandbox is workers.Sandbox.BROKEN:
        yield broken(f"{who} has no sandbox: {worker.sandbox_note}", there)
    if worker.broker_problem:
        yield warning(f"{who} can't reach the broker.", there)
    if worker.version != version("heldout"):
        yield warning(f"{who} runs release {worker.version}.", "Run one release everywhere.")


def check() -> Iterator[Finding]:
    now = timezone.now()
    if not (settings.DATABASE_URL or embedded_database().exists()):
        yield warning("The site has never run.", START)
        return
    try:
        alive = workers.live(now)
        serving = Heartbeat.objects.filter(at__gt=now - workers.SILENT_AFTER).exists()
    except Error:
        yield warning("The database can't say which are alive.", "See to the database first.")
        return
    if alive:
        yield ok(f"Workers alive: {len(alive)}. Slots: {sum(each.slots for each in alive)}.")
    elif serving:
        yield broken("The site is serving, but no worker is alive, so nothing is graded.", START)
    else:
        yield warning("The site is not running.", START)
    for worker in alive:
        yield from _faults(worker)
