"""How nearly one column gives the target away.

The rows are sorted by the column, and each one's target is compared with its neighbour's. If the
column says nothing, neighbours differ as much as any two rows do; if it holds the answer under any
disguise (a copy, a code, a multiple, a row number of a sorted file), they hardly differ. No model
is fitted, so a column of distinct values can't look good by being memorised.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class LeakGauge:
    def __init__(self, target: pd.Series[Any], *, classes: bool) -> None:
        self._classes = classes
        self._target: NDArray[Any]
        if classes:
            self._target = pd.factorize(target)[0]
            self._by_chance = float(1 - ((np.bincount(self._target) / len(target)) ** 2).sum())
        else:  # ranks, so that a few extreme values don't decide
            self._target = target.rank().to_numpy()
            self._by_chance = float(2 * self._target.var())

    def unexplained(self, column: pd.Series[Any]) -> float:
        """0 when the column, or just where it has gaps, settles the target; about 1 for noise."""
        if not self._by_chance:
            return 1.0
        codes = pd.factorize(column)[0]
        shares = [self._within(codes), self._within(codes < 0)]
        if column.dtype.kind in "iuf":
            order = np.argsort(column.to_numpy(), kind="stable")
            # Even a perfect order must step from each value of the target to the next.
            least = self._steps(np.sort(self._target)).sum()
            excess = self._steps(self._target[order]).sum() - least
            if (expected := self._by_chance * (len(order) - 1) - least) > 0:
                shares.append(float(excess / expected))
        return min(shares)

    def _within(self, groups: NDArray[Any]) -> float:
        order = np.argsort(groups, kind="stable")
        alike = groups[order][1:] == groups[order][:-1]
        if alike.mean() < 0.8:  # mostly distinct, as free text is
            return 1.0
        return float(self._steps(self._target[order])[alike].mean() / self._by_chance)

    def _steps(self, target: NDArray[Any]) -> NDArray[Any]:
        steps = np.diff(target)
        return steps != 0 if self._classes else steps**2
