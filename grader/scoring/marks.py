"""From a score to a mark: the baseline, the anchors and the line between them."""

from collections.abc import Iterator

import numpy as np

from grader.contract import Anchors, Kind, Thresholds
from grader.scoring.catalogue import Metric
from grader.scoring.comparison import Comparison, Truth
from grader.scoring.intervals import Estimate
from grader.scoring.metrics import formula
from grader.scoring.predictions import Predictions

NOISE = 1.0  # standard errors by which a score may trail the reference and earn full marks


def best_constant(metric: Metric, kind: Kind, truth: Truth) -> Predictions:
    """The one prediction that scores best when made for every row."""
    return max(
        _constants(metric, kind, truth),
        key=lambda constant: metric.gain(constant_score(metric, truth, constant), over=0),
    )


def constant_score(metric: Metric, truth: Truth, constant: Predictions) -> float:
    everywhere = constant.take(np.zeros(len(truth), dtype=np.intp))
    return formula(metric.key)(Comparison(truth, everywhere)).value


def baseline(metric: Metric, kind: Kind, truth: Truth) -> float:
    return constant_score(metric, truth, best_constant(metric, kind, truth))


def is_constant(metric: Metric, predictions: Predictions) -> bool:
    """Whether what this metric looks at is the same for every row."""
    chances = predictions.probabilities if metric.needs_probabilities else None
    looked_at = predictions.values if chances is None else chances
    return bool((looked_at == looked_at[0]).all())


def worse_bound(metric: Metric, estimate: Estimate, z: float) -> float:
    low, high = estimate.bounds(z)
    return low if metric.higher_is_better else high


def anchors(
    metric: Metric, floor: float, reference: Estimate | None, thresholds: Thresholds | None
) -> Anchors:
    value = reference.value if reference else None
    if thresholds:
        return Anchors(floor, value, thresholds.zero, thresholds.full)
    full = worse_bound(metric, reference, NOISE) if reference else None
    return Anchors(floor, value, floor, full)


def is_empty(metric: Metric, span: Anchors) -> bool:
    return span.full is not None and metric.gain(span.full, span.zero) <= 1e-12 * abs(span.zero)


def mark(score: float, span: Anchors, *, constant: bool) -> float | None:
    if span.full is None:
        return None
    if constant:  # even where an author's zero lies below the baseline
        return 0.0
    return max(0.0, min((score - span.zero) / (span.full - span.zero), 1.0))


def _constants(metric: Metric, kind: Kind, truth: Truth) -> Iterator[Predictions]:
    """One-row predictions, among which is the best for every metric of this kind."""
    if kind is Kind.REGRESSION:
        yield Predictions(np.array([truth.values[0] - truth.deviations[0]]))  # the mean
        yield Predictions(np.array([np.median(truth.values)]))
    elif kind is not Kind.CLASSIFICATION:
        yield Predictions(np.zeros(1, dtype=np.intp))
    elif metric.needs_probabilities:
        yield Predictions(np.zeros(1, dtype=np.intp), truth.support[None, :] / len(truth))
    else:
        yield from (Predictions(np.array([code])) for code in np.flatnonzero(truth.support))
