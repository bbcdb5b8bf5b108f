"""Choosing a share of rows: by class, by group or by time. Each gives a mask."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]


def by_class(classes: Codes, share: float, rng: np.random.Generator) -> Mask:
    """The same share of each class. A class of two or more rows lands on both sides."""
    _, classes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    wanted = _count(len(classes), share)
    exact = sizes * wanted / len(classes)
    quotas = np.clip(exact.astype(np.intp), sizes > 1, sizes - 1)
    # The rows left over go to the classes that rounding cost the most.
    order = np.lexsort((rng.random(len(sizes)), quotas - exact, quotas == sizes - 1))
    quotas[order[: max(0, wanted - quotas.sum())]] += 1
    shuffled = rng.permutation(len(classes))
    grouped = shuffled[np.argsort(classes[shuffled], kind="stable")]
    rank = np.arange(len(classes)) - np.repeat(sizes.cumsum() - sizes, sizes)
    chosen = np.zeros(len(classes), dtype=bool)
    chosen[grouped] = rank < np.repeat(quotas, sizes)
    return chosen


def by_group(groups: Codes, share: float, rng: np.random.Generator) -> Mask:
    """Whole groups, in random order, until their rows come nearest to the share."""
    distinct, groups = np.unique(groups, return_inverse=True)
    return by_order(rng.permutation(len(distinct))[groups], share)


def by_order(keys: NDArray[Any], share: float) -> Mask:
    """The rows with the lowest keys. Rows with equal keys stay together."""
    distinct, sizes = np.unique(keys, return_counts=True)
    if len(distinct) < 2:
        return np.zeros(len(keys), dtype=bool)
    last = np.abs(sizes.cumsum()[:-1] - _count(len(keys), share)).argmin()
    chosen: Mask = keys <= distinct[last]
    return chosen


def as_times(column: pd.Series[Any]) -> NDArray[Any]:
    """Keys that sort in order of time, missing where a value is neither a number nor a date."""
    if column.dtype.kind not in "iufM":
        times = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
        column = times.dt.tz_localize(None)
    return column.to_numpy()


def _count(rows: int, share: float) -> int:
    return min(max(round(rows * share), 1), rows - 1)
