"""Rows that the hidden ones may resemble and the training ones don't. Check tries each kind."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

_ROWS = 20


class Trial(NamedTuple):
    code: str
    what: str
    why: str
    rows: pd.DataFrame


def trials(sample: pd.DataFrame) -> Iterator[Trial]:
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
    # The whole sample is kept, so that these rows don't also lack a category.
    blank = np.zeros(sample.shape, dtype=bool)
    columns = np.arange(sample.shape[1])
    blank[columns % len(sample), columns] = True
    why = (
        "train.csv has gaps, so expect some in the hidden rows, in any column."
        if len(whole) < len(sample)
        else "The training rows have no gaps, so the hidden rows are unlikely to have any."
    )
    yield Trial("gaps", "rows with gaps", why, sample.mask(blank))
