"""A metric's value with its sampling noise.

Intervals come from formulas rather than resampling, so they are the same every time and cost
almost nothing. There are two shapes: Wilson's for a score with two bounds, and one symmetric in
the logarithm for a loss, which has a floor of 0 and a long upper tail.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Z95 = 1.959963984540054
_WIDEST = 20.0  # in the logarithm: it says nothing by then, and must not overflow


@dataclass(frozen=True)
class Estimate:
    value: float
    bounds: Callable[[float], tuple[float, float]]  # this many standard errors to either side

    def map(self, monotonic: Callable[[float], float]) -> Estimate:
        def bounds(z: float) -> tuple[float, float]:
            one, other = map(monotonic, self.bounds(z))
            return min(one, other), max(one, other)

        return Estimate(monotonic(self.value), bounds)


def student(z: float, samples: int) -> float:
    """Student's quantile, to first order. Past 95%, `z` is a widened one and is only scaled."""
    return z * (1 + (min(z, Z95) ** 2 + 1) / (4 * (samples - 1)))


def exactly(value: float) -> Estimate:
    """The value given to an undefined case."""
    return Estimate(value, lambda z: (value, value))


def proportion(value: float, trials: float) -> Estimate:
    """Wilson's interval, which keeps a width at 0 and at 1."""
    value = min(max(float(value), 0.0), 1.0)

    def bounds(z: float) -> tuple[float, float]:
        if trials <= 0:
            return 0.0, 1.0
        pull = z * z / float(trials)
        centre = (value + pull / 2) / (1 + pull)
        half = math.sqrt(pull * value * (1 - value) + pull * pull / 4) / (1 + pull)
        return min(max(centre - half, 0.0), value), max(min(centre + half, 1.0), value)

    return Estimate(value, bounds)


def bounded(value: float, variance: Callable[[], float], trials: float) -> Estimate:
    """A score from 0 to 1, treated as a proportion of as many trials as its variance implies.

    A perfect score has no variance, yet is uncertain: `trials` stands in there.
    """
    value = min(max(float(value), 0.0), 1.0)

    def bounds(z: float) -> tuple[float, float]:
        spread, room = variance(), value * (1 - value)
        return proportion(value, room / spread if min(spread, room) > 1e-12 else trials).bounds(z)

    return Estimate(value, bounds)


def signed(value: float, variance: Callable[[], float], trials: float) -> Estimate:
    """The same for a score from -1 to 1."""
    halved = bounded((value + 1) / 2, lambda: variance() / 4, trials)
    return halved.map(lambda share: 2 * share - 1)


def mean_loss(losses: NDArray[np.float64], over: NDArray[np.float64] | None = None) -> Estimate:
    """The mean of each row's loss, or its ratio to the mean of `over`."""
    mean = float(losses.mean())
    scale = 1.0 if over is None else float(over.mean())
    value, rows = mean / scale, len(losses)

    def bounds(z: float) -> tuple[float, float]:
        if rows < 2 or mean == 0:
            return value, value
        influence = losses / mean - (1 if over is None else over / scale)
        error = math.sqrt(float(influence @ influence) / (rows * (rows - 1)))
        reach = math.exp(min(student(z, rows) * error, _WIDEST))
        return value / reach, value * reach

    return Estimate(value, bounds)
