"""What workers do. An app declares its work in a `work` module, which only workers import."""

from collections.abc import Callable
from dataclasses import dataclass

from courseware.jobs.models import Job
from courseware.jobs.queue import Lease

Run = Callable[[Lease], None]
Chore = Callable[[], None]


@dataclass(frozen=True)
class Handler:
    run: Run  # ends with `lease.finishing()`
    give_up: Callable[[Job], None] | None  # runs in the transaction that fails the job


HANDLERS: dict[str, Handler] = {}
CHORES: list[Chore] = []
WARM_UPS: list[Chore] = []


def handler(kind: str, give_up: Callable[[Job], None] | None = None) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        HANDLERS[kind] = Handler(run, give_up)
        return run

    return register


def chore(run: Chore) -> Chore:
    """Run every second, by every worker, however busy it is."""
    CHORES.append(run)
    return run


def warm_up(run: Chore) -> Chore:
    """Run once when a worker starts."""
    WARM_UPS.append(run)
    return run
