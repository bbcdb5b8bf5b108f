"""A DataFrame as the plain CSV that `pandas.read_csv` reads back with no options."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import to_json

_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_CELLS_AT_ONCE = 200_000


def write_csv(frame: pd.DataFrame) -> bytes:
    # An empty line would be skipped on reading, so a lone gap is written as an empty string.
    gap = b'""' if frame.shape[1] == 1 else b""
    parts = [b",".join(_text(name) for name in frame.columns)]
    columns = [_prepare(column, gap) for _, column in frame.items()]
    step = max(1, _CELLS_AT_ONCE // max(1, len(columns)))
    for start in range(0, len(frame), step):
        cells = [_cells(column[start : start + step], gap) for column in columns]
        parts.append(b"\n".join(map(b",".join, zip(*cells, strict=True))))
    return b"\n".join([*parts, b""])


def _prepare(column: pd.Series[Any], gap: bytes) -> Any:
    if column.dtype.kind in "iuf":
        return column.to_numpy()
    codes, distinct = pd.factorize(column)
    spelt = distinct.astype(str) if column.dtype.kind == "M" else distinct
    return np.array([*map(_text, spelt.tolist()), gap], dtype=object)[codes]


def _cells(values: Any, gap: bytes) -> list[bytes]:
    cells = values.tolist()
    if values.dtype == object:
        return list(cells)
    # The shortest digits that read back exactly, several times faster than repr or to_csv.
    return to_json(cells)[1:-1].replace(b"NaN", gap).split(b",")


def _text(value: object) -> bytes:
    text = str(value)
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
