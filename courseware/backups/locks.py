"""Keeping upgrades and restores apart from every other use of the schema.

The lock belongs to a file or to a database session, so it goes when its holder dies.
"""

import fcntl
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

NAME = "heldout_schema"
TIMEOUTS = ("statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout")
LEAVING_SECONDS = 3  # for a process that is just ending to close its connection


def embedded_database() -> Path:
    return Path(connection.settings_dict["NAME"])


def _say_waiting() -> None:
    print("Waiting for another process to finish an upgrade, backup or restore.", file=sys.stderr)


def _disconnect() -> None:
    if not connection.in_atomic_block:
        connection.close()


@contextmanager
def _file_lock(exclusive: bool) -> Iterator[None]:
    mode = fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH
    with Path(settings.DATA_DIR, "schema.lock").open("a") as file:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            _say_waiting()
            fcntl.flock(file, mode)
        try:
            yield
        finally:
            _disconnect()


@contextmanager
def _session_lock(exclusive: bool) -> Iterator[None]:
    function = "advisory_lock" if exclusive else "advisory_lock_shared"
    try:
        with connection.cursor() as cursor:
            cursor.execute("; ".join(f"SET {name} = 0" for name in TIMEOUTS))
            cursor.execute(f"SELECT pg_try_{function}(hashtext(%s))", [NAME])
            if not cursor.fetchone()[0]:
                _say_waiting()
                cursor.execute(f"SELECT pg_{function}(hashtext(%s))", [NAME])
        yield
    finally:
        _disconnect()


@contextmanager
def schema_lock(exclusive: bool) -> Iterator[None]:
    """It leaves the connection closed, so the caller may fork."""
    with (_file_lock if connection.vendor == "sqlite" else _session_lock)(exclusive):
        yield


def _has_other_connections() -> bool:
    if connection.vendor != "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
                "AND usename = current_user AND backend_type = 'client backend' "
                "AND pid <> pg_backend_pid() AND wait_event IS DISTINCT FROM 'advisory'"
            )
            return bool(cursor.fetchone()[0])
    connection.close()
    with closing(sqlite3.connect(embedded_database(), timeout=0)) as probe:
        try:  # with a write-ahead log, even an idle connection stands in the way of this
            probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False


def site_is_running() -> bool:
    """Web servers and workers stay connected. Those still waiting for the lock don't count."""
    deadline = time.monotonic() + LEAVING_SECONDS
    while _has_other_connections():
        if time.monotonic() > deadline:
            return True
        time.sleep(0.05)
    return False
