"""Migrating the database. Any number of processes, on any number of hosts, may ask at once."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from courseware.backups import schema
from courseware.backups.drafts import draft_of
from courseware.backups.locks import embedded_database, schema_lock, site_is_running
from courseware.refusal import Refused

FOLDER = "upgrades"
COPIES_KEPT = 3


def copy_database(source: Path, target: Path) -> None:
    """In one transaction, with whatever is still in the source's write-ahead log."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def _set_copy_aside() -> Path:
    """Migrations change no stored file, so the database is all that needs keeping."""
    folder = Path(settings.DATA_DIR, FOLDER)
    copy = folder / f"before-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with draft_of(copy) as draft:
            copy_database(embedded_database(), draft)
    except (OSError, sqlite3.Error) as error:
        raise Refused(
            f"The database was not upgraded, because it could not first be copied to {folder}: "
            f"{error}. Nothing was changed. The copy needs as much room as the database."
        ) from error
    return copy


def _upgrade_embedded() -> None:
    if site_is_running():
        raise Refused(
            f"The database in {settings.DATA_DIR} needs an upgrade, but an earlier release is "
            "still using it. Nothing was changed. Stop Heldout, and start it again."
        )
    copy = _set_copy_aside()
    print(f"Upgrading the database. A copy of it as it was is in {copy}.", file=sys.stderr)
    try:
        # One transaction, so that not even a power cut leaves it between two releases.
        with connection.constraint_checks_disabled(), transaction.atomic():
            schema.bring_up_to_date()
    except BaseException as error:
        copy.unlink()  # or a service that keeps restarting would fill the disk with these
        if not isinstance(error, Exception):
            raise
        raise Refused(
            f"The upgrade failed ({type(error).__name__}: {error}). The database was put back as "
            "it was, so the earlier release still runs on it."
        ) from error
    others = sorted(set(copy.parent.glob("before-*.sqlite3")) - {copy}, reverse=True)
    for old in others[COPIES_KEPT - 1 :]:
        old.unlink()


def _is_behind() -> bool:
    had = schema.applied()
    schema.require_known(had, "The database")
    return bool(schema.pending(had))


def upgrade() -> None:
    with schema_lock(exclusive=False):
        if not _is_behind():
            return
    with schema_lock(exclusive=True):
        if not _is_behind():
            return
        if connection.vendor == "sqlite" and schema.applied():
            _upgrade_embedded()
        else:
            schema.bring_up_to_date()
