"""Wider intervals for rows that err together: those of one group, or neighbours in time.

The metrics' formulas take rows to be independent. Here the rows are gathered into at most 20
blocks, each of whole groups or one unbroken stretch, and the metric is measured without each block
in turn. Where that jackknife finds more noise than the formula, the interval grows in proportion.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.contract import Split
from grader.scoring.comparison import Comparison
from grader.scoring.intervals import Z95, Estimate, student

BLOCKS = 20


def bundles(split: Split, features: pd.DataFrame) -> NDArray[np.intp] | None:
    """A number for each row's group or time. Rows of a time split come in order."""
    column = split.time or split.group
    return pd.factorize(features[column])[0] if column else None


def widened(
    estimate: Estimate, measure: Callable[[Comparison], Estimate], rows: Comparison
) -> Estimate:
    if rows.truth.bundles is None:
        return estimate
    distinct, ranks = np.unique(rows.truth.bundles, return_inverse=True)
    count = min(BLOCKS, len(distinct))

    @cache
    def factor() -> float:
        low, high = estimate.bounds(1)
        if count < 2 or low == high:
            return 1.0
        blocks = ranks * count // len(distinct)
        without = [measure(rows.take(np.flatnonzero(blocks != n))).value for n in range(count)]
        ratio = float(np.std(without)) * math.sqrt(count - 1) / ((high - low) / 2)
        # At worst, each block is worth one row.
        return max(1.0, min(ratio, math.sqrt(len(ranks) / count)) * student(Z95, count) / Z95)

    return Estimate(estimate.value, lambda z: estimate.bounds(z * factor()))
