"""Values that read back exactly. Marks are fractions, so that thirds and sixths add up."""

import json
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.db import models


class FractionField(models.Field[Any, Any]):
    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_default(self) -> Fraction | None:
        return self.to_python(super().get_default())

    def to_python(self, value: Any) -> Fraction | None:
        return None if value is None else Fraction(value)

    def from_db_value(self, value: str | None, *_: object) -> Fraction | None:
        return self.to_python(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else str(Fraction(value))


class ExactJSONField(models.JSONField):
    """JSON kept as text, so a query can compare it whole but not look inside.

    PostgreSQL's jsonb reorders keys, reads 1e22 back as an integer, and refuses NaN and NUL.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, cls=self.encoder)


def rounded(value: Fraction | Decimal | int, places: int = 2) -> Decimal:
    """Round half away from zero, as people do, and drop trailing zeros."""
    top, bottom = value.as_integer_ratio()
    units = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return Decimal(units if top >= 0 else -units) / Decimal(10) ** places


def summed(values: Iterable[Fraction]) -> Fraction:
    """Several times as fast as `sum`, which makes a fraction at every step."""
    top, bottom = 0, 1
    for value in values:
        over, under = value.as_integer_ratio()
        if bottom % under:
            top, bottom = top * under, bottom * under
        top += over * (bottom // under)
    return Fraction(top, bottom)
