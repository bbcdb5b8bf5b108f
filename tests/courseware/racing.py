"""Two transactions that overlap in a fixed order, each on a real connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from django.db import connection, transaction

from courseware.refusal import Refused
from tests.servers import eventually

_HELD_UP = (
    "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
)


def _holding_one_up(asked_to_write):
    if connection.vendor == "sqlite":
        return asked_to_write.is_set()
    with connection.cursor() as cursor:
        cursor.execute(_HELD_UP)
        return cursor.fetchone()


def overlap(first, second, then=lambda: None):
    """`second` runs while the transaction of `first` is open, until it ends or has to wait.

    That transaction goes on with `then`, and commits. The outcome has what `first` returned, what
    `second` returned or its refusal, and whether it `waited`. The test must be `transaction=True`.
    """
    asked_to_write = threading.Event()

    def rival():
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            connection.connection.set_trace_callback(
                lambda sql: sql.startswith(("BEGIN", "INSERT", "UPDATE")) and asked_to_write.set()
            )
        try:
            return second()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        outcome = SimpleNamespace(first=first())
        running = pool.submit(rival)
        eventually(lambda: running.done() or _holding_one_up(asked_to_write), 30)
        outcome.waited = not running.done()
        then()
    outcome.second = running.result()
    return outcome
