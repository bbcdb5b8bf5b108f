"""What a system's module provides, and what it is given."""

import re
from collections import UserString
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from courseware.gradebook.sheets import Value
from courseware.rosters.entries import Entry


@dataclass(frozen=True)
class Existing:
    """A column that the system's gradebook already has."""

    heading: str
    title: str
    possible: Fraction | None = None  # if the import can't change it, marks are scaled to it


@dataclass(frozen=True)
class Sheet:
    key: str  # the detail that identifies everyone here
    columns: Sequence[tuple[str, Decimal]]  # each heading, and what it is out of
    rows: Sequence[tuple[Entry, Sequence[Value]]]


@dataclass(frozen=True)
class System:
    slug: str
    name: str
    advice: str  # on importing the file
    keys: tuple[str, ...]  # that its import matches on, the best first
    write: Callable[[Sheet], Iterator[list[Value]]]
    new_heading: Callable[[str, Decimal], str]
    existing: Callable[[str], Existing | None] = lambda heading: None
    any_key: bool = False  # each row may be matched on a different key
    excused: Value = None
    no_mark: Value = None


def verbatim(key: str) -> Value:
    """A key is written as it came, even with a sign in front. These characters call nothing."""
    return UserString(key) if re.fullmatch(r"[\w.@+-]+", key) else key


def points(text: str | None) -> Fraction | None:
    """Points in a heading, as in 10, 12.5, 12,5 or 1,000."""
    number = re.sub(r",(?=\d{3}(?!\d))", "", text or "").replace(",", ".")
    return Fraction(number) or None if re.fullmatch(r"\d{1,9}(\.\d{1,9})?", number) else None
