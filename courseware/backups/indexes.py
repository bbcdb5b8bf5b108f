"""Building an index, or checking a foreign key, is far quicker for all rows at once."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection

# Each gives a table, the statement that removes something from it, and the one that puts it back.
SQLITE = """
    SELECT tbl_name, 'DROP INDEX "' || name || '"', sql
    FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL
"""
POSTGRESQL = """
    SELECT relname, 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index JOIN pg_class ON oid = indrelid
    WHERE NOT indisunique AND NOT indisexclusion AND pg_table_is_visible(indrelid)
    UNION ALL
    SELECT relname,
        format('ALTER TABLE %I DROP CONSTRAINT %I', relname, conname),
        format('ALTER TABLE %I ADD CONSTRAINT %I ', relname, conname) || pg_get_constraintdef(k.oid)
    FROM pg_constraint k JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND pg_table_is_visible(conrelid)
"""


@contextmanager
def put_off(tables: Collection[str]) -> Iterator[None]:
    """Use it within a transaction, which puts them back if the block fails."""
    with connection.cursor() as cursor:
        cursor.execute(SQLITE if connection.vendor == "sqlite" else POSTGRESQL)
        found = [row for row in cursor.fetchall() if row[0] in tables]
        for _, remove, _ in found:
            cursor.execute(remove)
        yield
        for _, _, put_back in found:
            cursor.execute(put_back)
