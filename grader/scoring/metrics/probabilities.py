"""Metrics of probabilities and of anomaly scores."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from grader.scoring.comparison import Comparison
from grader.scoring.intervals import Estimate, bounded, exactly, mean_loss, proportion

_EPSILON = float(np.finfo(np.float64).eps)
_Counts = NDArray[np.intp]


def log_loss(rows: Comparison) -> Estimate:
    chances = rows.predictions.probabilities
    assert chances is not None
    of_the_truth = chances[np.arange(len(chances)), rows.truth.values]
    return mean_loss(-np.log(of_the_truth.clip(_EPSILON, 1 - _EPSILON)))


def roc_auc(rows: Comparison) -> Estimate:
    """With more than two classes, the plain mean of each one's area against the rest."""
    truth = rows.truth
    present = np.flatnonzero(truth.support)
    if len(present) < 2:
        return exactly(0.5)
    codes = [truth.positive] if truth.classes == 2 else present.tolist()
    areas, variances = zip(*(_area(rows, code) for code in codes), strict=True)
    # The classes' areas rise and fall together, so their variances are averaged, not pooled.
    return bounded(
        sum(areas) / len(codes),
        lambda: sum(variance() for variance in variances) / len(codes),
        int(truth.support[present].min()),
    )


def average_precision(rows: Comparison) -> Estimate:
    """Its interval is that of a proportion of the positive rows."""
    positives, negatives = _by_threshold(rows, rows.truth.positive)
    found = positives.cumsum()
    if not (total := int(found[-1])):
        return exactly(0.0)
    return proportion(positives @ (found / (found + negatives.cumsum())) / total, total)


def _area(rows: Comparison, code: int) -> tuple[float, Callable[[], float]]:
    positives, negatives = _by_threshold(rows, code)
    total_positives, total_negatives = int(positives.sum()), int(negatives.sum())
    outranks = 1 - (negatives.cumsum() - negatives / 2) / total_negatives  # for a positive row
    area = float(positives @ outranks / total_positives)

    def variance() -> float:
        """DeLong's."""
        outranked = (positives.cumsum() - positives / 2) / total_positives  # for a negative row
        return sum(
            float(counts @ (shares - area) ** 2 / (total * max(total - 1, 1)))
            for counts, shares, total in (
                (positives, outranks, total_positives),
                (negatives, outranked, total_negatives),
            )
        )

    return area, variance


def _by_threshold(rows: Comparison, code: int) -> tuple[_Counts, _Counts]:
    """How many rows of this class, and of others, have each distinct score, highest first."""
    negated = -rows.scores(code)
    order = negated.argsort()
    ranked = negated[order]
    ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(ranked) - 1)
    found = (rows.truth.values[order] == code).cumsum()[ends]
    others = ends + 1 - found
    found[1:] -= found[:-1].copy()
    others[1:] -= others[:-1].copy()
    return found, others
