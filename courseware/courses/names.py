"""Alphabetical order of names. Left to itself SQLite puts de Vries and Émile after Zhang."""

import unicodedata
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Func


def _sort_key(name: str) -> str:
    if name.isascii():
        return name.lower()
    return "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )


def teach_sqlite(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("sort_key", 1, _sort_key, deterministic=True)


class Alphabetic(Func):
    """For `order_by`. PostgreSQL uses its database's collation."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template="sort_key(%(expressions)s)", **more)


BY_NAME = (Alphabetic("user__last_name"), Alphabetic("user__first_name"), "user__username")
