"""What is known of an uploaded table."""

from dataclasses import dataclass
from enum import StrEnum


class Holds(StrEnum):
    NUMBERS = "numbers"
    WHOLE_NUMBERS = "whole numbers"
    TRUTHS = "true or false"
    DATES = "dates"
    CATEGORIES = "categories"
    TEXT = "text"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    height: int  # per cent of the tallest


@dataclass(frozen=True)
class Column:
    name: str
    holds: Holds
    gaps: int
    distinct: int
    identifier: bool = False  # it seems to name rows rather than describe them
    span: tuple[str, str] | None = None  # the least and the greatest, where values have an order
    bars: tuple[Bar, ...] = ()  # equal stretches of the span, or else the commonest values
    commonest: tuple[tuple[str, int], ...] = ()  # values and their counts

    @property
    def is_numeric(self) -> bool:
        return self.holds in (Holds.NUMBERS, Holds.WHOLE_NUMBERS)


@dataclass(frozen=True)
class Profile:
    rows: int
    columns: tuple[Column, ...]

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)
