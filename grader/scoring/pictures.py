"""The counts behind a result's confusion matrix and residual chart.

`fewest` is the smallest group of rows that a count may describe. On public rows it stops a
submission from singling one row out by its prediction and reading off that row's label.
"""

import math

import numpy as np

from grader.contract import Confusion, ResidualBin
from grader.scoring.classes import Classes
from grader.scoring.comparison import Comparison

FEWEST_PUBLIC = 3
_BINS_A_SIDE = 8


def confusion(rows: Comparison, classes: Classes, fewest: int) -> Confusion | None:
    predicted = rows.table.sum(axis=0)
    if ((predicted > 0) & (predicted < fewest)).any():
        return None
    # A class that training rows lack is named only if these very rows have it.
    shown = np.flatnonzero((np.arange(len(predicted)) < classes.known) | (rows.truth.support > 0))
    counts = rows.table[shown][:, shown].tolist()
    return Confusion(tuple(classes.names[code] for code in shown), tuple(map(tuple, counts)))


def residual_bins(rows: Comparison, fewest: int) -> tuple[ResidualBin, ...]:
    """Bins on a grid of round numbers. The two outer ones take in all that lies beyond them.

    No edge is a row's own value. The grid's step follows the mean absolute error, so pushing the
    other rows out of the way coarsens the bin that the one left over falls in.
    """
    step = _round_step(float(np.abs(rows.residuals).mean()) / 2)
    slots = np.floor(rows.residuals / step).clip(-_BINS_A_SIDE, _BINS_A_SIDE - 1).astype(np.intp)
    counts = np.bincount(slots + _BINS_A_SIDE).tolist()
    bins: list[list[int]] = []  # the first slot, the one after the last, and the count
    held = 0
    for slot, count in enumerate(counts, -_BINS_A_SIDE):
        held += count
        if held >= fewest:
            start = bins[-1][1] if bins else slot
            if bins and held == count and start < slot:
                bins.append([start, slot, 0])
                start = slot
            bins.append([start, slot + 1, held])
            held = 0
    if bins:
        bins[-1][2] += held
    return tuple(
        ResidualBin(float(f"{low * step:.3g}"), float(f"{high * step:.3g}"), count)
        for low, high, count in bins
    )


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20… (or their fractions) that is at least `least`."""
    if least < 1e-300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)
