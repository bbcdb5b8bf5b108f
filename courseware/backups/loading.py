"""Putting a backup's tables into a database that has none, at the migrations that it records."""

from collections.abc import Iterable
from itertools import chain, islice

from django.db import connection, transaction
from django.db.models import Model

from courseware.backups import indexes, schema, values
from courseware.backups.archive import Backup, Rows, Table
from courseware.backups.fitting import Fitting, without_nan
from courseware.refusal import Refused

COPY_ROWS = 20_000  # the driver holds in memory whatever the server has yet to read


def _columns(model: type[Model], table: Table) -> list[values.Column]:
    fields = {field.column: field for field in values.columns(model)}
    if set(fields) != set(table.columns):
        raise Refused(
            f"The backup's table {model._meta.db_table} does not have the columns that its "
            "migrations give it. Nothing was changed."
        )
    return [fields[name] for name in table.columns]


def _insert(table: str, fields: list[values.Column], batches: Iterable[Rows]) -> None:
    """On the driver's own connection, which takes each value as it is."""
    quote, writers = connection.ops.quote_name, [values.writer(field) for field in fields]
    into = f"{quote(table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    rows = (row for batch in batches for row in values.converted(batch, writers))
    with connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            marks = ", ".join("?" * len(fields))
            connection.connection.executemany(f"INSERT INTO {into} VALUES ({marks})", rows)
            return
        for first in rows:
            with connection.connection.cursor() as own, own.copy(f"COPY {into} FROM STDIN") as copy:
                for row in chain([first], islice(rows, COPY_ROWS)):
                    copy.write_row(row)


def _continue_ids(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            names = [connection.ops.quote_name(table), model._meta.pk.column]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*names, last])


def _empty(tables: Iterable[str]) -> None:
    """Of any rows that migrations put there, since the backup holds those too."""
    with connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")


def load(backup: Backup, fitting: Fitting) -> None:
    had, tables = set(backup.manifest.migrations), backup.manifest.tables
    models = schema.tables(had)
    if set(models) != set(tables):
        raise Refused(
            "The backup does not have the tables that its migrations give it. Nothing was changed."
        )
    schema.build(had)
    moving = backup.manifest.database != connection.vendor
    with connection.constraint_checks_disabled(), transaction.atomic(), indexes.put_off(models):
        _empty(models)
        for name, model in models.items():
            fields, batches = _columns(model, tables[name]), backup.rows(name)
            if connection.vendor != "sqlite":
                fitting.make_room(fields, backup.rows(name))
                batches = fitting.without_nul(fields, batches)
            elif moving:
                batches = without_nan(fields, batches)
            _insert(name, fields, batches)
            if tables[name].last_id:
                _continue_ids(model, tables[name].last_id)
        fitting.require_fit()
        connection.check_constraints()
