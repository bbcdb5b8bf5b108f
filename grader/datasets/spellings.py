"""Numbers, dates, gaps and truth values as people write them.

A column is converted only if every one of its values can be, so text stays text. Where a spelling
has two meanings (1,234 or 01/02/2024) the rest of the file must settle which; if nothing does,
`AmbiguousError` says so.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# What pandas reads as missing when no space surrounds it, and a spreadsheet's failed formulas.
GAPS = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "-NaN", "-nan", "null", "NULL", "None", "<NA>"}
    | {"#NA", "#N/A", "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"}
    | {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
TRUTHS = {"true": True, "false": False}  # in lower case

_SPACING = " '’"
_CURRENCY = re.compile(r" ?[$€£¥₹] ?")
_ACCOUNTING = re.compile(r"\(([^()]+)\)|([^-]+)-")  # a negative amount: (3.5) or 3.5-


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    marks = re.escape(grouping + _SPACING)
    grouped = rf"[1-9]\d{{0,2}}([{marks}])\d{{3}}(?:\1\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if grouping == "," else ""
    point = re.escape(decimal)
    digits = rf"(?:(?:{grouped}{lakhs}|\d+)(?:{point}\d*)?|{point}\d+)"
    return re.compile(rf"[-+]?{digits}(?:[eE][-+]?\d+)?", re.ASCII)


_GROUPING = {".": ",", ",": "."}
_NUMBERS = {mark: _number_pattern(mark, other) for mark, other in _GROUPING.items()}

_CLOCK = r"(?:[ T,]+(?P<clock>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?))?"
_YEAR_FIRST = re.compile(rf"(?P<year>\d{{4}})([-/.])(?P<a>\d\d?)\2(?P<b>\d\d?){_CLOCK}")
_YEAR_LAST = re.compile(rf"(?P<a>\d\d?)([-/.]) ?(?P<b>\d\d?)\2 ?(?P<year>\d{{4}}){_CLOCK}")
_SHORT_YEAR = re.compile(rf"\d\d?/\d\d?/\d\d{_CLOCK}|\d\d([-.])\d\d\2\d\d")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NAMED_MONTH = re.compile(
    rf"(?:\d\d?[- ]{_MONTH}[- ,]+|{_MONTH} \d\d?,? )\d{{4}}{_CLOCK}", re.IGNORECASE
)


class AmbiguousError(ValueError):
    def __init__(self, value: str, meanings: str) -> None:
        super().__init__(f'"{value}" {meanings}')
        self.value = value


def decimal_marks(values: Iterable[str]) -> set[str]:
    """The decimal marks under which every one of these is a number."""
    marks = set(_NUMBERS)
    for value in values:
        plain = _plain(value) if len(value) < 400 else ""
        marks = {mark for mark in marks if _NUMBERS[mark].fullmatch(plain)}
        if not marks:
            break
    return marks


def _plain(value: str) -> str:
    """With ASCII digits, spaces and minus sign, and no currency sign."""
    if not value.isascii() and not any(unicodedata.category(sign) == "No" for sign in value):
        value = unicodedata.normalize("NFKC", value).replace("−", "-").replace("–", "-")
    value = _CURRENCY.sub("", value, count=1)
    negative = _ACCOUNTING.fullmatch(value)
    return f"-{negative[1] or negative[2]}" if negative else value


def to_numbers(values: Sequence[str], mark: str | None) -> NDArray[np.generic] | None:
    """The values as numbers, or None if they are text. `mark` is the file's decimal mark."""
    marks = decimal_marks(values)
    if not marks:
        _refuse_mixed_marks(values)
        return None
    currencies = {sign.strip() for sign in _CURRENCY.findall("".join(values))}
    if len(currencies) > 1 or all(_ACCOUNTING.fullmatch(value) for value in values):
        return None  # amounts that can't be compared, or labels such as (1) and (2)
    if len(marks) == 1:
        mark = marks.pop()
    elif mark is None and (unclear := next((v for v in values if "," in v or "." in v), None)):
        raise AmbiguousError(
            unclear,
            "could have a decimal mark or a thousands separator; write numbers without "
            "thousands separators, with commas between cells and decimal points, or save as xlsx",
        )
    mark = mark or "."
    plain = {**dict.fromkeys(map(ord, _GROUPING[mark] + _SPACING)), ord(mark): "."}
    spelt = [_plain(value).translate(plain) for value in values]
    if any("." in value or "e" in value.lower() for value in spelt):
        return np.array(spelt, dtype=np.float64)
    # Longer ones are identifiers, which a float would round.
    return np.array(spelt, dtype=np.int64) if max(map(len, spelt)) < 19 else None


def _refuse_mixed_marks(values: Sequence[str]) -> None:
    if all(decimal_marks([value]) for value in values):
        comma = next(value for value in values if "." not in decimal_marks([value]))
        point = next(value for value in values if "," not in decimal_marks([value]))
        raise AmbiguousError(comma, f'has a decimal comma but "{point}" a point; use one mark')


def to_dates(values: Sequence[str], order: str | None = None) -> pd.DatetimeIndex | None:
    """The values as dates, or None if they are not. `order` is the file's "day" or "month"."""
    if all(_YEAR_FIRST.fullmatch(value) for value in values):
        return _parse_clocked(values)
    if all(_NAMED_MONTH.fullmatch(value) for value in values):
        return _parse(values, "mixed")
    if all(_SHORT_YEAR.fullmatch(value) for value in values):
        if _parse(values, "mixed") is not None:
            raise AmbiguousError(values[0], "has a year of two digits; write dates as 2024-01-31")
        return None
    if not all(_YEAR_LAST.fullmatch(v) or _YEAR_FIRST.fullmatch(v) for v in values):
        return None
    own = date_orders(values)
    if len(own) > 1:
        raise AmbiguousError(
            values[0], "is among dates of which some start with the day and some with the month"
        )
    order = own.pop() if own else order
    if order is None:
        for value in values:
            if (date := _YEAR_LAST.fullmatch(value)) and int(date["a"]) != int(date["b"]):
                meanings = "could start with the day or the month; write dates as 2024-01-31"
                raise AmbiguousError(value, meanings)
    return _parse_clocked([_year_first(value, order) for value in values])


def date_orders(values: Iterable[str]) -> set[str]:
    """What these values show to come first in a date: "day", "month", both or neither."""
    orders = set()
    for value in values:
        if date := _YEAR_LAST.fullmatch(value):
            if int(date["a"]) > 12 or date[2] == ".":  # nobody puts the month first with dots
                orders.add("day")
            elif int(date["b"]) > 12:
                orders.add("month")
    return orders


def _year_first(value: str, order: str | None) -> str:
    if not (date := _YEAR_LAST.fullmatch(value)):
        return value
    month, day = (date["a"], date["b"]) if order == "month" else (date["b"], date["a"])
    return f"{date['year']}-{month}-{day} {date['clock'] or ''}".rstrip()


def _parse_clocked(values: Sequence[str]) -> pd.DatetimeIndex | None:
    quick = _parse(values, "ISO8601")
    return _parse(values, "mixed") if quick is None else quick  # AM and PM need the slow parser


def _parse(values: Sequence[str], form: str) -> pd.DatetimeIndex | None:
    try:
        return pd.DatetimeIndex(pd.to_datetime(list(values), format=form))
    except ValueError:
        return None
