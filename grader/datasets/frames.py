"""Bytes to a typed DataFrame: the second layer of the one table reader.

The first layer finds the text, separator and header. The first rows show the decimal mark, and
pandas' C parser reads the body with it. Only the columns that it leaves as text get a closer look,
one distinct value at a time. Lines are counted only to place an error.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.datasets import spellings
from grader.datasets.body import parse_body
from grader.datasets.limits import DATA, TableError, TableLimits
from grader.datasets.rows import Source, open_source
from grader.datasets.spellings import GAPS, TRUTHS

_COULD_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SUMMARY = re.compile(r"((grand |sub)?total[es]?|totaal|sum|summe|gesamt|average|mean):?", re.I)
_NO_ROWS = "there are no values below the header"


@dataclass(frozen=True)
class _Habits:
    """How this file writes things, as far as its first rows show."""

    mark: str | None
    date_order: str | None
    doubtful: frozenset[int]  # columns such as 1.234, which the C parser mustn't decide


def read_frame(
    content: bytes, limits: TableLimits = DATA, *, as_text: Collection[str] = ()
) -> pd.DataFrame:
    """Read a table as people save it. Columns named in `as_text` are left as they are written."""
    source = open_source(content, limits)
    header = source.layout.header.cells
    if not source.layout.sample:
        list(source.rows())  # which may name a fault in the first row
        raise TableError(_NO_ROWS)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        place = f"line {source.header_line}"
        raise TableError(f'two columns are called "{repeated[0]}"; rename one', place)
    habits = _habits(source)
    kept = {index for index, name in enumerate(header) if name in as_text}
    body = parse_body(source, limits, habits.mark or ".", kept | habits.doubtful)
    if body.isna().all(axis=None):
        raise TableError(_NO_ROWS)
    _refuse_units(source)
    _refuse_totals(source, body)
    columns = {}
    for index, name in enumerate(header):
        column = body[index]
        if not name and column.isna().all():
            continue
        if isinstance(column.dtype, pd.StringDtype):
            try:
                column = _convert(column, None if index in kept else habits)
            except spellings.AmbiguousError as error:
                raise TableError(str(error), _place(source, index, error.value)) from error
        columns[name or f"Unnamed: {index}"] = column
    return pd.DataFrame(columns, copy=False)


def _habits(source: Source) -> _Habits:
    layout = source.layout
    columns = [
        [row.cells[i] for row in layout.sample if i < len(row.cells) and row.cells[i]]
        for i in range(len(layout.header.cells))
    ]
    columns = [[cell for cell in column if cell not in GAPS] for column in columns]
    orders = set().union(*map(spellings.date_orders, columns))
    order = orders.pop() if len(orders) == 1 else None
    shown = {min(found) for found in map(spellings.decimal_marks, columns) if len(found) == 1}
    mark = min(shown) if len(shown) == 1 else None
    if source.is_workbook:  # its real numbers were spelt with points, whatever its text shows
        return _Habits("." if shown == {"."} else None, order, frozenset())
    if mark == "." or (not shown and layout.separator != ";"):
        return _Habits(mark, order, frozenset())
    if mark is None and _COULD_BE_THOUSANDS.search(source.text):  # perhaps below the first rows
        return _Habits(None, order, frozenset(range(len(columns))))
    doubtful = (i for i, cells in enumerate(columns) if any(map(_COULD_BE_THOUSANDS.match, cells)))
    return _Habits(mark, order, frozenset(doubtful))


def _refuse_units(source: Source) -> None:
    first, *others = (row.cells for row in source.layout.sample)
    tops = [
        top
        for index, top in enumerate(first)
        if (below := [row[index] for row in others if index < len(row) and row[index] not in GAPS])
        and spellings.decimal_marks(below)
    ]
    words = [top for top in tops if top not in GAPS]
    if len(others) > 2 and words and not any(spellings.decimal_marks([top]) for top in words):
        raise TableError(
            f'this row has "{words[0]:.40}" where the others have numbers; if it gives units or '
            "is a second header, remove it",
            f"line {next(source.rows()).line}",
        )


def _refuse_totals(source: Source, body: pd.DataFrame) -> None:
    last = body.tail(1).dropna(axis=1)
    if last.shape[1] < 2:
        return
    name, *rest = (str(cell).strip() for cell in last.iloc[0])
    if not _SUMMARY.fullmatch(name) or not all(spellings.decimal_marks([cell]) for cell in rest):
        return
    if (body[last.columns[0]] == last.iloc[0, 0]).sum() == 1:  # or it is a category like any other
        line = max(row.line for row in source.rows())
        raise TableError(
            f'"{name}" looks like a summary of the rows above; remove it', f"line {line}"
        )


def _convert(column: pd.Series[Any], habits: _Habits | None) -> pd.Series[Any]:
    codes, distinct = pd.factorize(column)
    stripped = [value.strip() for value in distinct.tolist()]
    present = np.array([value not in GAPS for value in stripped], dtype=bool)
    values = [value for value in stripped if value not in GAPS]
    # A gap has the code -1, which picks the -1 that is appended here.
    codes = np.append(np.where(present, present.cumsum() - 1, -1), -1)[codes]
    typed = _typed(values, habits) if habits and values else None
    if typed is None:
        return pd.Series(pd.array(values, dtype="str").take(codes, allow_fill=True))
    return pd.Series(typed).reindex(codes).reset_index(drop=True)


def _typed(values: list[str], habits: _Habits) -> Any:
    if all(value.lower() in TRUTHS for value in values):
        return [TRUTHS[value.lower()] for value in values]
    numbers = spellings.to_numbers(values, habits.mark)
    return spellings.to_dates(values, habits.date_order) if numbers is None else numbers


def _place(source: Source, index: int, value: str) -> str:
    line = next((row.line for row in source.rows() if row.cells[index] == value), None)
    column = f'column "{source.layout.header.cells[index]}"'
    return f"line {line}, {column}" if line else column
