"""Metrics of predicted numbers."""

import math

import numpy as np

from grader.scoring.comparison import Comparison, Floats
from grader.scoring.intervals import Estimate, exactly, mean_loss


def mse(rows: Comparison) -> Estimate:
    return mean_loss(rows.residuals**2)


def rmse(rows: Comparison) -> Estimate:
    return mse(rows).map(math.sqrt)


def mae(rows: Comparison) -> Estimate:
    return mean_loss(np.abs(rows.residuals))


def rse(rows: Comparison) -> Estimate:
    return _relative(rows.residuals**2, rows.truth.deviations**2)


def rae(rows: Comparison) -> Estimate:
    return _relative(np.abs(rows.residuals), np.abs(rows.truth.deviations))


def r2(rows: Comparison) -> Estimate:
    return rse(rows).map(lambda error: 1 - error)


def _relative(losses: Floats, losses_of_the_mean: Floats) -> Estimate:
    if losses_of_the_mean.max() < 1e-150:  # nothing to explain; and the ratio stays finite
        return exactly(float(losses.any()))
    return mean_loss(losses, over=losses_of_the_mean)
