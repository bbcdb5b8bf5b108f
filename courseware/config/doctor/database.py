"""Is the database there, whole, up to date, and set to keep what it acknowledges?"""

import sqlite3
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import Error, connection

from courseware.backups import schema
from courseware.backups.locks import embedded_database
from courseware.config.doctor import disk
from courseware.config.doctor.findings import Finding, broken, cause, ok, warning
from courseware.refusal import Refused

START = "Start `heldout up`, `web` or `worker`"
RESTORE = "Stop Heldout, keep the data folder as it is, and restore a backup into a new one."
EACH = 8  # connections of a web process: six lanes, its heartbeat and its metrics
FEW_CONNECTIONS = 4 * EACH  # a web server opens most of its own only under load


def _ask(query: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(query)
        row = cursor.fetchone()
        return row[0] if row else None


def _migrations() -> Finding:
    had = schema.applied()
    try:
        schema.require_known(had, "The database")
    except Refused as refusal:
        return broken(str(refusal).partition(" Nothing")[0], "Install that release or a later one.")
    if not had:
        return warning("It has no tables yet.", f"{START}, which makes them.")
    if waiting := schema.pending(had):
        return warning(
            f"Migrations not yet applied: {len(waiting)}.", f"{START}, which upgrades it."
        )
    return ok("Its migrations are up to date.")


def _embedded() -> Iterator[Finding]:
    path = embedded_database()
    size = path.stat().st_size if path.exists() else 0
    yield disk.room(settings.DATA_DIR, "Free some: answers can't be saved on a full disk.", size)
    if not size:
        yield warning(f"There is no database at {path} yet.", f"{START}, or check --data.")
        return
    try:
        if (fault := _ask("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(fault)
        if table := _ask("PRAGMA foreign_key_check"):
            raise sqlite3.DatabaseError(f"a row of {table} refers to one that is missing")
    except (Error, sqlite3.Error) as error:
        code = getattr(error.__cause__ or error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            yield broken(f"{path} is damaged: {cause(error)}.", RESTORE)
        else:
            mend = "Run Heldout as the user who owns the data folder, on a writable local disk."
            yield broken(f"{path} can't be used: {cause(error)}.", mend)
        return
    yield ok(f"SQLite, {size / 1024**2:,.0f} MB, passed its integrity check.")
    yield _migrations()


def _postgresql() -> Iterator[Finding]:
    try:
        version = _ask("SHOW server_version").split()[0]
    except Error as error:
        mend = "Start PostgreSQL, or correct HELDOUT_DATABASE_URL."
        yield broken(f"PostgreSQL can't be reached: {cause(error)}.", mend)
        return
    yield ok(f"PostgreSQL {version} answers.")
    yield _migrations()
    for name in ("fsync", "full_page_writes", "synchronous_commit"):
        if _ask(f"SHOW {name}") == "off":
            lost = f"{name} is off, so a crash can lose saved answers."
            yield broken(lost, f"Set {name} = on in PostgreSQL.")
    if _ask("SHOW transaction_read_only") == "on":
        yield broken("It is read-only.", "Point HELDOUT_DATABASE_URL at the primary server.")
    if (encoding := _ask("SHOW server_encoding")) != "UTF8":
        yield broken(f"Its encoding is {encoding}.", "Use a database made with ENCODING 'UTF8'.")
    if not _ask("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        yield broken("This user can't create tables.", "Make the user the database's owner.")
    used = _ask("SELECT sum(numbackends) FROM pg_stat_database")
    if (left := int(_ask("SHOW max_connections")) - used) < FEW_CONNECTIONS:
        mend = f"Raise max_connections in PostgreSQL: allow {EACH} for each web process and slot."
        yield warning(f"Connections left: {left}.", mend)


def check() -> Iterator[Finding]:
    return _postgresql() if settings.DATABASE_URL else _embedded()
