"""The plain values that a backup holds, which are the same whichever database they came from.

They are what the embedded database stores: times as text in UTC, JSON as text, durations in
microseconds. Decimals are text, and bytes are Base64. No model is instantiated, so no field's code
can alter a value on its way.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import Field, Model

from courseware.backups.archive import Rows

Column = Field[Any, Any]
Convert = Callable[[Any], Any]

AS_TEXT = ("DateTimeField", "DateField", "TimeField")
FROM_POSTGRESQL: dict[str, Convert] = {
    "DateTimeField": lambda moment: str(moment.replace(tzinfo=None)),  # sessions are in UTC
    "DateField": str,
    "TimeField": str,
    "DecimalField": str,
    "DurationField": lambda span: span // timedelta(microseconds=1),
    "GenericIPAddressField": str,
    "JSONField": lambda text: json.dumps(json.loads(text)),
    "UUIDField": lambda uuid: uuid.hex,
}


def columns(model: type[Model]) -> list[Column]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def kind(field: Column) -> str:
    target = getattr(field, "target_field", None)
    return kind(target) if target else field.get_internal_type()


def selected(field: Column) -> str:
    name = connection.ops.quote_name(str(field.column))
    embedded = connection.vendor == "sqlite"
    return f"CAST({name} AS TEXT)" if embedded and kind(field) in AS_TEXT else name


def reader(field: Column) -> Convert | None:
    if kind(field) == "BinaryField":
        return lambda content: b64encode(content).decode()
    if connection.vendor != "sqlite":
        return FROM_POSTGRESQL.get(kind(field))
    if kind(field) == "DecimalField":  # stored as a float; this is how the site reads it
        place = field.get_col(field.model._meta.db_table)
        (exact,) = connection.ops.get_db_converters(place)
        return lambda value: str(exact(value, place, connection))
    return None


def writer(field: Column) -> Convert | None:
    if kind(field) == "BinaryField":
        return b64decode
    if kind(field) == "DurationField" and connection.vendor != "sqlite":
        return lambda count: timedelta(microseconds=count)
    return None


def converted(batch: Iterable[Sequence[Any]], converters: list[Convert | None]) -> Rows:
    rows = list(map(list, batch))
    for at, convert in enumerate(converters):
        if convert:
            for row in rows:
                if row[at] is not None:
                    row[at] = convert(row[at])
    return rows
