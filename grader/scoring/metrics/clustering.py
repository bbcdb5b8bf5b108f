"""Metrics of clusters. A cluster's number means nothing, and noise (-1) is one more cluster."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from grader.scoring.comparison import Comparison, Floats
from grader.scoring.intervals import Estimate, exactly, signed

SILHOUETTE_ROWS = 2000  # its cost grows with their square
_DISTANCES_AT_ONCE = 250_000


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
    features = rows.truth.features
    assert features is not None
    kept = np.linspace(0, len(features) - 1, min(len(features), SILHOUETTE_ROWS)).round()
    at = kept.astype(np.intp)
    _, clusters, sizes = np.unique(
        rows.predictions.values[at], return_inverse=True, return_counts=True
    )
    if not 1 < len(sizes) < len(at):
        return exactly(0.0)
    order = clusters.argsort(kind="stable")
    widths, effects = _widths(features[at[order]], clusters[order], sizes)
    return signed(float(widths.mean()), lambda: float((widths + effects).var()) / len(at), len(at))


def _widths(
    points: Floats, clusters: NDArray[np.intp], sizes: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """Each point's silhouette, and how it moves the others' by being in their mean distances.

    The points come sorted by cluster. Without the second part the interval is too narrow.
    """
    widths, effects = np.zeros((2, len(points)))
    step = _DISTANCES_AT_ONCE // len(points)
    for start in range(0, len(points), step):
        part = slice(start, start + step)
        distances = cdist(points[part], points)
        totals = np.add.reduceat(distances, sizes.cumsum() - sizes, axis=1)
        here, own = np.arange(len(totals)), clusters[part]
        within = totals[here, own] / np.maximum(sizes[own] - 1, 1)
        totals[here, own] = np.inf
        other = (totals / sizes).argmin(axis=1)
        nearest = totals[here, other] / sizes[other]
        larger = np.maximum(within, nearest)
        larger[(sizes[own] == 1) | (larger == 0)] = np.inf  # such a point counts as 0
        widths[part] = (nearest - within) / larger
        slopes, means = np.zeros((2, *totals.shape))
        slopes[here, own], means[here, own] = -nearest / larger**2, within
        slopes[here, other], means[here, other] = within / larger**2, nearest
        slopes /= sizes
        effects += np.einsum("ij,ij->j", slopes.repeat(sizes, axis=1), distances)
        effects -= (slopes * means).sum(axis=0).repeat(sizes)
    return widths, effects


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def _index(both: Any, in_class: Any, in_cluster: Any, pairs: float) -> NDArray[np.float64]:
    """From counts of pairs of rows: together in both partitions, in each, and in all."""
    by_chance = in_class * in_cluster / max(pairs, 1)
    same = (both == in_class) & (both == in_cluster)
    room = np.where(same, 1.0, (in_class + in_cluster) / 2 - by_chance)
    return np.where(same, 1.0, (both - by_chance) / room)
