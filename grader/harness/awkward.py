"""Rows that the hidden ones may resemble and the training ones don't. Check tries each kind."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_ROWS = 20
_NAMED = 8


class Trial(NamedTuple):
    code: str
    what: str
    why: str
    rows: pd.DataFrame
    possible: bool = True  # among this task's hidden rows


def trials(sample: pd.DataFrame, gapped: tuple[str, ...]) -> Iterator[Trial]:
    whole = sample.dropna()
    rows = (whole if len(whole) else sample).head(_ROWS).reset_index(drop=True)
    text = [name for name in rows if pd.api.types.is_string_dtype(rows[name])]
    if text:
        alike = rows.copy()
        for name in text:
            alike.loc[:, name] = rows[name].iloc[0]
        why = "The hidden rows need not hold every category of train.csv."
        yield Trial("absent_category", "rows where some categories are absent", why, alike)
        strange = sample.copy()
        strange.loc[0, text] = "never seen before"
        why = "The hidden rows may hold a category that train.csv lacks."
        yield Trial("unseen_category", "a category that it has not seen", why, strange)
    # The audit refuses a task with a column whose gaps are all hidden.
    expected = sample.columns.isin(gapped)
    if expected.any():
        names = ", ".join(f"`{name}`" for name in gapped[:_NAMED]) + " …" * (len(gapped) > _NAMED)
        why = f"train.csv has gaps in {names}, so expect some there in the hidden rows."
        yield Trial("gaps", "rows with gaps", why, _with_gaps(sample, expected))
    if not expected.all():
        what = "gaps in columns that have none in train.csv"
        why = "This task's hidden rows have none there either, so there is nothing to fix."
        yield Trial("other_gaps", what, why, _with_gaps(sample, ~expected), possible=False)


def _with_gaps(sample: pd.DataFrame, chosen: NDArray[np.bool_]) -> pd.DataFrame:
    """The whole sample is kept, so that these rows don't also lack a category."""
    blank, columns = np.zeros(sample.shape, dtype=bool), np.flatnonzero(chosen)
    blank[columns % len(sample), columns] = True
    return sample.mask(blank)
