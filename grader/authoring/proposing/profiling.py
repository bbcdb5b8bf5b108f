"""Reading an uploaded table and describing its columns."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.authoring.proposing.profile import Bar, Column, Holds, Profile
from grader.datasets.frames import read_frame
from grader.datasets.limits import DATA, MB, TableLimits
from grader.datasets.splits import as_times

UPLOADS = TableLimits(DATA.size, 300 * MB, rows=1_000_000, columns=1_000, cells=15_000_000)
BARS = 12
_LOOKED_AT = 2_000  # values, to tell dates and sentences from categories
_LONGEST_LABEL = 200
_NAMES_ROWS = re.compile(r"(?i:(^|[\W_])(id|key|index|no|nr)\.?$|^unnamed: )|[a-z]I[dD]$")
_MEASUREMENT = r"\W?\d[\d., ]{0,30}\D{0,8}$"


def read(content: bytes) -> pd.DataFrame:
    """Raises TableError."""
    return read_frame(content, UPLOADS)


def describe(frame: pd.DataFrame) -> Profile:
    return Profile(len(frame), tuple(_column(str(name), cells) for name, cells in frame.items()))


def _holds(values: pd.Series[Any]) -> Holds:
    if values.empty:
        return Holds.NOTHING
    if pd.api.types.infer_dtype(values) == "boolean":
        return Holds.TRUTHS
    if values.dtype.kind in "iuf":
        return Holds.WHOLE_NUMBERS if (values % 1 == 0).all() else Holds.NUMBERS
    some = values.head(_LOOKED_AT).astype(str)
    if some.str.match(r"\d{4}-\d\d-\d\d").all() and not pd.isna(as_times(values)).any():
        return Holds.DATES
    wordy = some.str.count(r"\w\w+").mean() >= 3
    return Holds.TEXT if wordy and some.nunique() > len(some) / 2 else Holds.CATEGORIES


def _is_identifier(name: str, values: pd.Series[Any], holds: Holds, distinct: int) -> bool:
    if len(values) < 10 or distinct < 0.98 * len(values):
        return False
    if holds is Holds.WHOLE_NUMBERS:
        counts_up = float(values.max()) - float(values.min()) == len(values) - 1
        return counts_up or bool(_NAMES_ROWS.search(name))
    if holds is not Holds.CATEGORIES:
        return False
    # Measurements with a unit or a stray word all differ too. The audit points them out.
    measured = values.head(_LOOKED_AT).astype(str).str.match(_MEASUREMENT).mean() > 0.8
    return not measured or bool(_NAMES_ROWS.search(name))


def _spelt(value: Any, holds: Holds) -> str:
    if holds is Holds.WHOLE_NUMBERS:
        return str(int(value))
    return str(value)[:_LONGEST_LABEL]


def _bars(counts: Sequence[tuple[str, int]]) -> tuple[Bar, ...]:
    tallest = max(count for _, count in counts)
    return tuple(Bar(label, count, -(-100 * count // tallest)) for label, count in counts)


def _stretches(values: pd.Series[Any], holds: Holds) -> tuple[list[str], list[int]]:
    """The edges of equal stretches, and how many values lie in each."""
    dated = holds is Holds.DATES
    numbers = as_times(values).astype("datetime64[D]").astype(float) if dated else values
    # Clipped so that infinities fall in the outer stretches, and no width overflows.
    points = np.asarray(numbers, dtype=float)
    finite = np.clip(points[np.isfinite(points)], -1e300, 1e300)
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    edges = np.linspace(low, high, BARS + 1)
    counts = np.bincount(np.searchsorted(edges[1:-1], points, side="right"), minlength=BARS)
    spelt = [str(np.datetime64(int(edge), "D")) if dated else f"{edge:.6g}" for edge in edges]
    return spelt, counts.tolist()


def _column(name: str, cells: pd.Series[Any]) -> Column:
    values = cells.dropna()
    holds, gaps = _holds(values), len(cells) - len(values)
    if holds is Holds.NOTHING:
        return Column(name, holds, gaps, 0)
    tally = values.value_counts()
    commonest = tuple((_spelt(value, holds), int(n)) for value, n in tally.head(BARS).items())
    span, counts = None, commonest
    if holds in (Holds.NUMBERS, Holds.WHOLE_NUMBERS, Holds.DATES):
        edges, within = _stretches(values, holds)
        span = edges[0], edges[-1]
        if len(tally) > BARS:
            counts = tuple((f"{edges[n]} to {edges[n + 1]}", within[n]) for n in range(BARS))
        else:
            counts = tuple((_spelt(v, holds), int(n)) for v, n in tally.sort_index().items())
    identifier = _is_identifier(name, values, holds, len(tally))
    return Column(name, holds, gaps, len(tally), identifier, span, _bars(counts), commonest)
