"""Metrics of clusters. A cluster's number means nothing, and noise (-1) is one more cluster."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from grader.scoring.comparison import Comparison, Floats
from grader.scoring.intervals import Estimate, exactly, signed


def ari(rows: Comparison) -> Estimate:
    size, count = rows.truth.classes, len(rows.truth)
    by_cell = np.bincount(rows.predictions.values * size + rows.truth.values)
    cells = np.flatnonzero(by_cell)
    counts, actual = by_cell[cells], rows.truth.support
    predicted = np.bincount(rows.predictions.values)
    both, in_class, in_cluster = (_pairs(sizes).sum() for sizes in (counts, actual, predicted))

    def variance() -> float:
        """By the jackknife: leaving out any row of one cell has the same effect."""
        without = _index(
            both - (counts - 1),
            in_class - (actual[cells % size] - 1),
            in_cluster - (predicted[cells // size] - 1),
            _pairs(count - 1),
        )
        return float(counts @ (without - counts @ without / count) ** 2) * (count - 1) / count

    return signed(float(_index(both, in_class, in_cluster, _pairs(count))), variance, count)


def silhouette(rows: Comparison) -> Estimate:
    points = rows.truth.points
    assert points is not None
    _, own, sizes = np.unique(
        rows.predictions.values[points.rows], return_inverse=True, return_counts=True
    )
    count = len(own)
    if not 1 < len(sizes) < count:
        return exactly(0.0)

    def by_cluster(weights: Floats, clusters: NDArray[np.intp]) -> Any:
        return csc_array((weights, clusters, np.arange(count + 1)), shape=(len(sizes), count))

    members = by_cluster(np.ones(count), own)
    within, nearest, other = np.empty(count), np.empty(count), np.empty(count, np.intp)
    for part, distances in points.blocks():
        totals = members @ distances
        at = own[part], np.arange(totals.shape[1])
        within[part] = totals[at] / np.maximum(sizes[own[part]] - 1, 1)
        totals[at] = np.inf
        totals /= sizes[:, None]
        other[part], nearest[part] = totals.argmin(axis=0), totals.min(axis=0)
    larger = np.maximum(within, nearest)
    larger[(sizes[own] == 1) | (larger == 0)] = np.inf  # such a point counts as 0
    widths = (nearest - within) / larger

    def variance() -> float:
        """A point also moves the others' widths, by being among their mean distances."""
        inward = by_cluster(-nearest / larger**2 / sizes[own], own)
        outward = by_cluster(within / larger**2 / sizes[other], other)
        usual = inward @ within + outward @ nearest
        weights, effects = inward + outward, -usual[own]
        for part, distances in points.blocks():
            effects[part] += (weights @ distances)[own[part], np.arange(distances.shape[1])]
        return float((widths + effects).var()) / count

    return signed(float(widths.mean()), variance, count)


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def _index(both: Any, in_class: Any, in_cluster: Any, pairs: float) -> NDArray[np.float64]:
    """From counts of pairs of rows: together in both partitions, in each, and in all."""
    by_chance = in_class * in_cluster / max(pairs, 1)
    same = (both == in_class) & (both == in_cluster)
    room = np.where(same, 1.0, (in_class + in_cluster) / 2 - by_chance)
    return np.asarray(np.where(same, 1.0, (both - by_chance) / room), np.float64)
