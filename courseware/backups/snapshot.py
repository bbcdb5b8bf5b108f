"""Reading every table as it stood at one moment, without holding up a single write."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from django.db import connection
from django.db.models import AutoField, Model
from django.utils import timezone

from courseware.backups import archive, schema, values
from courseware.backups.archive import Manifest, Rows, Table

BATCH_ROWS = 250
FILE_COLUMNS = ("file", "prepared", "predictions")


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`, which takes the embedded database's write lock."""
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
    try:
        yield
    finally:
        with connection.wrap_database_errors:
            connection.connection.rollback()


def _batches(model: type[Model], named: set[str]) -> Iterator[Rows]:
    fields = values.columns(model)
    readers = [values.reader(field) for field in fields]
    naming = [at for at, f in enumerate(fields) if f.name in FILE_COLUMNS and f.max_length == 64]
    table, key = map(connection.ops.quote_name, (model._meta.db_table, str(model._meta.pk.column)))
    query = f"SELECT {', '.join(map(values.selected, fields))} FROM {table} ORDER BY {key}"
    options: dict[str, Any] = {} if connection.vendor == "sqlite" else {"name": "backup"}
    with connection.wrap_database_errors:
        cursor = connection.connection.cursor(**options)
        try:
            cursor.execute(query)
            while batch := cursor.fetchmany(BATCH_ROWS):
                named.update(row[at] for at in naming for row in batch if row[at])
                yield values.converted(batch, readers)
        finally:
            cursor.close()


def _last_id(model: type[Model]) -> int:
    if not isinstance(model._meta.pk, AutoField):
        return 0
    table, key = model._meta.db_table, str(model._meta.pk.column)
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)::regclass"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", [quote(table), key])
        given = cursor.fetchone()[0] or 0
        cursor.execute(f"SELECT max({quote(key)}) FROM {quote(table)}")
        return int(max(given, cursor.fetchone()[0] or 0))


def write(into: zipfile.ZipFile, secret_key: str) -> tuple[Manifest, set[str]]:
    """Also returns the files that plain columns name. Others are named inside JSON."""
    tables: dict[str, Table] = {}
    named: set[str] = set()
    had = schema.applied()
    models = schema.tables(had)
    with _one_moment():
        made = timezone.now()
        for name, model in models.items():
            count, checksum = archive.add_rows(into, name, _batches(model, named))
            columns = [str(field.column) for field in values.columns(model)]
            last_id = _last_id(model)
            tables[name] = Table(columns=columns, rows=count, last_id=last_id, sha256=checksum)
    manifest = Manifest(
        format=archive.FORMAT,
        release=version("heldout"),
        made=made,
        database="sqlite" if connection.vendor == "sqlite" else "postgresql",
        migrations=sorted(had),
        secret_key=secret_key,
        tables=tables,
    )
    return manifest, named
