"""Deleting stored files. Files are shared by hash, so one goes only if no row at all names it."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep

from django.apps import apps
from django.db import connection, models
from django.db.models.functions import Cast

from courseware import files
from courseware.privacy.names import Names

DIGEST = re.compile("[0-9a-f]{64}")
EMPTYING_SECONDS = 15  # less than one wait for a reader, during which nobody can write
# Large and naming no file, or with no claim on those that they name. Every other column of text is
# searched, so that a new one is too.
UNSEARCHED = frozenset(
    {
        *("attempts", "sessions", "privacy.Erasure", "privacy.Sheet", "regrading.SlotChange"),
        *("grading.Result.report_data", "grading.Result.private_data"),
    }
)


def _columns(model: type[models.Model]) -> list[Cast]:
    meta = model._meta
    return [
        Cast(field.attname, models.TextField())
        for field in meta.concrete_fields
        if field.get_internal_type() in ("CharField", "TextField", "JSONField")
        and (field.max_length or 64) >= 64
        and UNSEARCHED.isdisjoint((meta.app_label, meta.label, f"{meta.label}.{field.name}"))
    ]


def named_by(rows: models.QuerySet[models.Model]) -> set[str]:
    if not (columns := _columns(rows.model)):
        return set()
    texts = (text for row in rows.order_by().values_list(*columns).iterator() for text in row)
    return {digest for text in texts if text for digest in DIGEST.findall(text)}


def in_use() -> set[str]:
    return {digest for model in apps.get_models() for digest in named_by(model._base_manager.all())}


def mentioning(names: Names, digests: Iterable[str]) -> Iterator[str]:
    for digest in digests:
        with suppress(FileNotFoundError):
            if names.are_in_file(files.get(digest)):
                yield digest


def strays(called: Iterable[Names]) -> set[str]:
    """Files that name the person and belong to no row, such as an imported sheet of marks."""
    loose = set(files.digests()) - in_use()
    return {digest for names in called for digest in mentioning(names, loose)}


@contextmanager
def deleting(digests: Iterable[str]) -> Iterator[None]:
    """Somebody may hand in the same content meanwhile. Such a file is put back at the end."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            for digest in set(digests) - in_use():
                with suppress(FileNotFoundError):
                    Path(folder, digest).write_bytes(files.get(digest))
                files.delete(digest)
            yield
        finally:
            wanted = in_use()
            for copy in Path(folder).iterdir():
                if copy.name in wanted:
                    files.put(copy.read_bytes())


class StillRead(Exception):
    """A long reader, such as a backup, keeps the old pages alive."""


def compact() -> None:
    """Deleted rows linger in a database's free pages, and in SQLite's write-ahead log."""
    with connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            cursor.execute("VACUUM (ANALYZE)")
            return
        cursor.execute("VACUUM")
        deadline = monotonic() + EMPTYING_SECONDS
        # The writes that waited now copy the log back themselves, and SQLite won't wait for that.
        while cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if monotonic() > deadline:
                raise StillRead("The database is being read, so its log could not be emptied.")
            sleep(0.05)
