"""Rows as points in space, for a metric of distances."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from grader.contract import AuthorError, Problem

MOST_POINTS = 20_000  # the work grows with their square
_MOST_REMEMBERED = 1000  # whose distances take 8 MB
_AT_ONCE = 100


def coordinates(train: pd.DataFrame, features: pd.DataFrame) -> NDArray[np.float64]:
    """The numeric columns as they are, with each gap at its column's training mean."""
    known, wanted = (
        frame.select_dtypes("number").astype(float).replace([np.inf, -np.inf], np.nan)
        for frame in (train, features)
    )
    if known.columns.empty:
        raise AuthorError(Problem("task.toml", "metrics", "silhouette needs a numeric column"))
    return wanted.fillna(known.mean().fillna(0)).to_numpy()


class Points:
    """All the rows, or as many as the limit, evenly spaced."""

    def __init__(self, features: NDArray[np.float64]) -> None:
        spaced = np.linspace(0, len(features) - 1, min(len(features), MOST_POINTS))
        self.rows = spaced.round().astype(np.intp)
        self._at = features[self.rows]

    def blocks(self) -> Iterator[tuple[slice, NDArray[np.float64]]]:
        """The matrix of distances, a few columns at a time, so that memory stays bounded."""
        if len(self._at) <= _MOST_REMEMBERED:
            yield slice(None), self._distances
            return
        for start in range(0, len(self._at), _AT_ONCE):
            columns = slice(start, start + _AT_ONCE)
            yield columns, cdist(self._at, self._at[columns])

    @cached_property
    def _distances(self) -> Any:
        return cdist(self._at, self._at)
