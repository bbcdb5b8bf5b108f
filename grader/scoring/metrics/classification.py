"""Metrics of predicted labels, all read off the confusion matrix."""

import numpy as np

from grader.scoring.comparison import Comparison, Floats
from grader.scoring.intervals import Estimate, bounded, proportion


def accuracy(rows: Comparison) -> Estimate:
    return _share(int(rows.table.trace()), len(rows.truth))


def precision(rows: Comparison) -> Estimate:
    code = rows.truth.positive
    return _share(rows.table[code, code], int(rows.table[:, code].sum()))


def recall(rows: Comparison) -> Estimate:
    code = rows.truth.positive
    return _share(rows.table[code, code], rows.truth.support[code])


def f1(rows: Comparison) -> Estimate:
    """F1 rises with TP / (TP + FP + FN), which is a plain proportion and so has an interval."""
    code = rows.truth.positive
    hits = rows.table[code, code]
    involved = rows.truth.support[code] + rows.table[:, code].sum() - hits
    return _share(hits, involved).map(lambda share: 2 * share / (1 + share))


def f1_macro(rows: Comparison) -> Estimate:
    present = rows.truth.support + rows.table.sum(axis=0) > 0
    return _mean_f1(rows, present / present.sum(), by_support=False)


def f1_weighted(rows: Comparison) -> Estimate:
    return _mean_f1(rows, rows.truth.support / len(rows.truth), by_support=True)


def balanced_accuracy(rows: Comparison) -> Estimate:
    present = rows.truth.support > 0
    sizes, hits = rows.truth.support[present], rows.table.diagonal()[present]

    def variance() -> float:
        # Half a row is added to each side, or three right out of three would look certain.
        smoothed = (hits + 0.5) / (sizes + 1)
        return float((smoothed * (1 - smoothed) / sizes).sum()) / len(sizes) ** 2

    return bounded((hits / sizes).mean(), variance, len(sizes) ** 2 / (1 / sizes).sum())


def _share(hits: int, trials: int) -> Estimate:
    return proportion(hits / trials if trials else 0.0, trials)


def _mean_f1(rows: Comparison, weights: Floats, *, by_support: bool) -> Estimate:
    table = rows.table
    involved = np.maximum(rows.truth.support + table.sum(axis=0), 1)
    each = 2 * table.diagonal() / involved
    value = float(weights @ each)

    def variance() -> float:
        """By the delta method: how the score moves when a cell gains a row."""
        cost = weights * each / involved
        slopes = np.diag(2 * weights / involved) - cost[:, None] - cost
        if by_support:
            slopes += (each - value)[:, None] / len(rows.truth)
        return float((table * slopes**2).sum())

    return bounded(value, variance, 1 / (weights**2 / np.maximum(rows.truth.support, 1)).sum())
