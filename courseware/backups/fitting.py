"""Values that one database took and the other would refuse or alter. None is changed unasked.

SQLite enforces no length and no range, so on PostgreSQL such a column is widened to carry its
values. PostgreSQL can't hold NUL in text, nor SQLite a float that is not a number.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Model

from courseware.backups import values
from courseware.backups.archive import Rows
from courseware.refusal import Refused
from courseware.storable import storable

PLACES_NAMED = 10
RANGES = {"smallint": 2**15, "integer": 2**31}


@dataclass
class Fitting:
    replace: bool
    widened: list[str] = field(default_factory=list)
    unfit: list[str] = field(default_factory=list)

    def require_fit(self) -> None:
        if self.unfit and not self.replace:
            raise Refused(
                "PostgreSQL can't store NUL, or half of a character, which the backup holds in "
                f"{places(self.unfit)}. Nothing was changed. Correct these on the old site, or add "
                "--replace-nul to write U+FFFD in its place."
            )

    def _widen(self, column: values.Column, kind: str) -> None:
        table = column.model._meta.db_table
        names = [connection.ops.quote_name(str(name)) for name in (table, column.column)]
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE {} ALTER COLUMN {} TYPE {}".format(*names, kind))
        self.widened.append(f"{table}.{column.column}")

    def make_room(self, fields: list[values.Column], batches: Iterable[Rows]) -> None:
        lengths = {at: f.max_length for at, f in enumerate(fields) if _type(f) == "varchar"}
        ranges = {at: RANGES[_type(f)] for at, f in enumerate(fields) if _type(f) in RANGES}
        for batch in batches if lengths or ranges else ():
            for at, most in list(lengths.items()):
                if most and any(len(row[at] or "") > most for row in batch):
                    self._widen(fields[at], "varchar")
                    del lengths[at]
            for at, most in list(ranges.items()):
                if any(not -most <= (row[at] or 0) < most for row in batch):
                    self._widen(fields[at], "bigint")
                    del ranges[at]

    def _mend_json(self, fields: list[values.Column], at: int, row: list[Any]) -> None:
        tree = json.loads(row[at])
        if storable(tree) != tree:
            self.unfit.append(_place(fields, at, row))
            row[at] = json.dumps(storable(tree))

    def without_nul(self, fields: list[values.Column], batches: Iterable[Rows]) -> Iterator[Rows]:
        texts = [at for at, f in enumerate(fields) if _type(f) in ("text", "varchar")]
        trees = [at for at, f in enumerate(fields) if _type(f) == "jsonb"]
        for batch in batches:
            for at in trees:
                for row in batch:
                    if row[at] and "\\u" in row[at]:
                        self._mend_json(fields, at, row)
            for at in texts:
                for row in batch:
                    if row[at] and "\0" in row[at]:
                        self.unfit.append(_place(fields, at, row))
                        row[at] = storable(row[at])
            yield batch


def without_nan(fields: list[values.Column], batches: Iterable[Rows]) -> Iterator[Rows]:
    floats = [at for at, f in enumerate(fields) if values.kind(f) == "FloatField"]
    for batch in batches:
        if found := [_place(fields, at, r) for at in floats for r in batch if r[at] != r[at]]:
            raise Refused(
                f"The embedded database can't store NaN, which the backup holds in {places(found)}"
                ". Nothing was changed. Restore it on PostgreSQL, or correct these on the old site."
            )
        yield batch


def _type(column: values.Column) -> str:
    return str(column.db_type(connection)).partition("(")[0]


def _place(fields: list[values.Column], at: int, row: list[Any]) -> str:
    model: type[Model] = fields[at].model
    key = row[fields.index(model._meta.pk)]
    return f"{model._meta.db_table}.{fields[at].column} (row {key})"


def places(found: list[str]) -> str:
    more = f" and {len(found) - PLACES_NAMED:,} more" if len(found) > PLACES_NAMED else ""
    return ", ".join(found[:PLACES_NAMED]) + more
