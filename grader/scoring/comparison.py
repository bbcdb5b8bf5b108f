"""What a metric is given: one set of rows, and predictions for them.

Whatever depends on the rows alone is cached in the Truth, which lasts as long as the task is
prepared. Whatever several metrics share is cached in the Comparison.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.scoring.points import Points
from grader.scoring.predictions import Predictions

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Truth:
    values: NDArray[Any]  # numbers, or the codes of classes
    classes: int = 0
    positive: int = 1
    features: Floats | None = None  # only where a metric measures distances
    bundles: NDArray[np.intp] | None = None  # only where rows may err together

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: NDArray[Any]) -> Truth:
        return replace(
            self,
            values=self.values[rows],
            features=None if self.features is None else self.features[rows],
            bundles=None if self.bundles is None else self.bundles[rows],
        )

    @cached_property
    def deviations(self) -> Floats:
        """From the mean; exactly 0 for a constant target, whose mean may be a rounding off."""
        if self.values.min() == self.values.max():
            return np.zeros(len(self))
        deviations: Floats = self.values - self.values.mean()
        return deviations

    @cached_property
    def points(self) -> Points | None:
        return None if self.features is None else Points(self.features)

    @cached_property
    def support(self) -> NDArray[np.intp]:
        return np.bincount(self.values, minlength=self.classes)


@dataclass(frozen=True, eq=False)
class Comparison:
    truth: Truth
    predictions: Predictions

    def take(self, rows: NDArray[np.intp]) -> Comparison:
        return Comparison(self.truth.take(rows), self.predictions.take(rows))

    @cached_property
    def residuals(self) -> Floats:
        residuals: Floats = self.truth.values - self.predictions.values
        return residuals

    @cached_property
    def table(self) -> NDArray[np.intp]:
        """Counts of rows, by actual and then predicted class."""
        size = self.truth.classes
        cells = self.truth.values * size + self.predictions.values
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def scores(self, code: int) -> Floats:
        """How strongly each row is taken to be of this class, or to be an anomaly."""
        chances = self.predictions.probabilities
        return self.predictions.values if chances is None else chances[:, code]
