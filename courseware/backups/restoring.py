"""Filling an empty site from a backup, wholly or not at all.

The backup is read through and verified first. Its rows go into the tables of its own release, and
are then migrated, all out of sight: in a draft file for the embedded database, and in one
transaction on PostgreSQL. The files and the key follow, and only then does the database switch.

An older backup of an embedded site is migrated in SQLite before it moves to PostgreSQL, because the
earlier tables would there have reordered its JSON.
"""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper

from courseware.backups import archive, loading, schema, snapshot, stored
from courseware.backups.archive import Backup, Manifest
from courseware.backups.fitting import Fitting
from courseware.backups.locks import embedded_database, schema_lock, site_is_running
from courseware.backups.upgrading import copy_database
from courseware.refusal import Refused

ROOTS = {"accounts_user": "accounts", "courses_course": "courses"}  # all else hangs from these


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    widened: list[str]
    replaced: list[str]


def _require_empty_and_stopped() -> None:
    present = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table in (table for table in ROOTS if table in present):
            cursor.execute(f"SELECT count(*) FROM {table}")
            if count := cursor.fetchone()[0]:
                raise Refused(
                    f"This site already has {ROOTS[table]} ({count:,}). Nothing was changed. "
                    "Restore into a new data folder or a new database."
                )
    schema.require_known(schema.applied(), "The database")
    if site_is_running():
        raise Refused(
            "This site is running, or something else is connected to its database. Nothing was "
            "changed. Stop every web server and worker, and restore again."
        )


@contextmanager
def _drafted(backup: Backup, folder: Path) -> Iterator[Path]:
    """The backup, up to date, in a SQLite file that is the default database for the block."""
    path, real = folder / "draft.sqlite3", connections[DEFAULT_DB_ALIAS]
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY"}
    draft = DatabaseWrapper(real.settings_dict | {"NAME": path, "OPTIONS": options})
    connections[DEFAULT_DB_ALIAS] = draft
    try:
        loading.load(backup, Fitting(replace=False))
        schema.bring_up_to_date()
        yield path
    finally:
        draft.close()
        connections[DEFAULT_DB_ALIAS] = real


@contextmanager
def _into_embedded(backup: Backup, folder: Path) -> Iterator[None]:
    with _drafted(backup, folder) as draft:
        pass
    yield
    copy_database(draft, embedded_database())
    with closing(sqlite3.connect(embedded_database())) as database:
        database.execute("PRAGMA journal_mode=WAL")  # now, before processes race to do it


@contextmanager
def _up_to_date(backup: Backup, folder: Path) -> Iterator[Backup]:
    if backup.manifest.database != "sqlite" or not schema.pending(set(backup.manifest.migrations)):
        yield backup
        return
    with _drafted(backup, folder), archive.writing(folder / "rows.zip") as into:
        archive.add_manifest(into, snapshot.write(into, secret_key="")[0])
    with archive.reading(folder / "rows.zip") as migrated:
        yield migrated


@contextmanager
def _into_postgresql(backup: Backup, folder: Path, fitting: Fitting) -> Iterator[None]:
    with _up_to_date(backup, folder) as rows, transaction.atomic(), connection.cursor() as cursor:
        if had := schema.applied():
            tables = map(connection.ops.quote_name, [*schema.tables(had), "django_migrations"])
            cursor.execute(f"DROP TABLE {', '.join(tables)}")
        loading.load(rows, fitting)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # a put-off check would block ALTER TABLE
        schema.bring_up_to_date()
        tables = map(connection.ops.quote_name, schema.tables(schema.applied()))
        cursor.execute(f"ANALYZE {', '.join(tables)}")
        yield


def restore(path: Path, set_secret_key: Callable[[str], None], replace_nul: bool) -> Restored:
    fitting = Fitting(replace_nul)
    with archive.reading(path) as backup, ExitStack() as stack:
        schema.require_known(set(backup.manifest.migrations), "The backup")
        stack.enter_context(schema_lock(exclusive=True))
        _require_empty_and_stopped()
        scratch = tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".heldout-draft-")
        folder = Path(stack.enter_context(scratch))
        settings.SECRET_KEY = backup.manifest.secret_key  # a migration may need it
        files = stack.enter_context(ExitStack())  # outlives the switch, to be undone if that fails
        with (
            _into_embedded(backup, folder)
            if connection.vendor == "sqlite"
            else _into_postgresql(backup, folder, fitting)
        ):
            files.enter_context(stored.filled_from(backup))
            set_secret_key(backup.manifest.secret_key)
    return Restored(backup.manifest, fitting.widened, fitting.unfit)
