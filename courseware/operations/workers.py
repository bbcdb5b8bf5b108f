"""Which workers are alive, from their slots' heartbeats."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from courseware.operations.models import WorkerSlot

BEAT = timedelta(seconds=10)
SILENT_AFTER = timedelta(seconds=35)
FORGOTTEN_AFTER = timedelta(hours=1)


class Sandbox(StrEnum):
    """Worst first."""

    BROKEN = "broken"
    STARTING = "starting"
    OK = "ok"


@dataclass(frozen=True)
class Worker:
    host: str
    pid: int
    version: str
    names: tuple[str, ...]  # of its live slots
    seen: datetime
    sandbox: Sandbox
    sandbox_note: str
    broker_problem: str

    @property
    def slots(self) -> int:
        return len(self.names)


def _worker(rows: list[WorkerSlot], now: datetime) -> Worker:
    latest = max(rows, key=lambda row: row.seen)
    alive = [row for row in rows if now - row.seen <= SILENT_AFTER]
    worst = min(alive or [latest], key=lambda row: list(Sandbox).index(Sandbox(row.sandbox)))
    return Worker(
        latest.host,
        latest.worker,
        latest.version,
        tuple(row.name for row in alive),
        latest.seen,
        Sandbox(worst.sandbox),
        worst.sandbox_note,
        latest.broker_problem,
    )


def known(now: datetime) -> list[Worker]:
    """Those that are alive, and those that fell silent and were not replaced on their host."""
    grouped = defaultdict(list)
    for row in WorkerSlot.objects.filter(seen__gt=now - FORGOTTEN_AFTER).order_by("host", "name"):
        grouped[row.host, row.worker].append(row)
    found = [_worker(rows, now) for rows in grouped.values()]
    latest = {worker.host: worker for worker in sorted(found, key=lambda worker: worker.seen)}
    return [worker for worker in found if worker.slots or latest[worker.host] is worker]


def live(now: datetime) -> list[Worker]:
    return [worker for worker in known(now) if worker.slots]
