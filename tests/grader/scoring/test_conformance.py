"""What every metric of the catalogue must do, for every kind of task that it serves."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.contract import Kind, Thresholds
from grader.scoring import predictions
from grader.scoring.catalogue import METRICS
from grader.scoring.comparison import Comparison, Truth
from grader.scoring.intervals import Z95
from grader.scoring.metrics import formula
from grader.scoring.predictions import Predictions
from grader.scoring.scorer import Scorer
from tests.grader.scoring.cases import ORACLES, dataset, task

every_metric = pytest.mark.parametrize(
    ("key", "kind", "classes"),
    [
        (key, kind, classes)
        for key, metric in METRICS.items()
        for kind in metric.kinds
        for classes in (2, 4)
        if classes == 2 or (kind is Kind.CLASSIFICATION and not metric.needs_positive)
    ],
)
seeded = settings(derandomize=True, max_examples=12, deadline=None, database=None)


@dataclass
class Draw:
    y: np.ndarray
    values: np.ndarray
    chances: np.ndarray | None
    x: np.ndarray

    def read(self, scorer):
        return scorer.read(self.values, len(self.y), self.chances)


def draw(kind, classes, rows, seed, skill=1.5, ties=False):
    rng = np.random.default_rng(seed)
    weights = np.arange(classes, 0, -1) + 0.0
    y = rng.choice(classes, rows, p=weights / weights.sum())
    x = rng.normal(size=(rows, 2)) + 6 * y[:, None]
    logits = rng.normal(size=(rows, classes)) + skill * np.eye(classes)[y]
    logits = logits.round() if ties else logits
    if kind is Kind.REGRESSION:
        y = 50 + rng.gamma(4, size=rows)
        return Draw(y, y + rng.normal(size=rows) / (skill + 0.1), None, x)
    if kind is Kind.ANOMALY:
        return Draw(y, logits[:, 1], None, x)
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return Draw(y, logits.argmax(axis=1), chances if kind is Kind.CLASSIFICATION else None, x)


def scorer_for(key, kind, rows, reference=False, **fields):
    declared, data = task(kind, key, **fields), dataset(rows.y, features=rows.x)
    plain = Scorer(declared, data)
    return Scorer(declared, data, rows.read(plain)) if reference else plain


def constants(kind, classes, y, rng):
    """A sweep, together with the best constant of each set of rows."""
    parts = (y, y[::3], np.delete(y, slice(None, None, 3)))
    if kind is Kind.CLASSIFICATION:
        shares = [np.bincount(part, minlength=classes) / len(part) for part in parts]
        options = [*shares, *np.eye(classes), *rng.dirichlet(np.ones(classes), 5)]
        return [(int(row.argmax()), np.tile(row, (len(y), 1))) for row in options]
    if kind is Kind.REGRESSION:
        centres = [centre(part) for part in parts for centre in (np.mean, np.median)]
        return [(value, None) for value in (*centres, *np.linspace(y.min(), y.max(), 7), 0, 1e9)]
    return [(value, None) for value in (-1, 0, 1, 7)]


def test_every_metric_has_an_independent_oracle():
    assert set(ORACLES) == set(METRICS)


@every_metric
@seeded
@given(st.integers(0, 2**32), st.integers(0, 200), st.floats(0, 3), st.booleans())
def test_value_equals_scikit_learns(key, kind, classes, seed, extra, skill, ties):
    rows = draw(kind, classes, 60 + extra, seed, skill, ties)
    rows.y[: 3 * classes] = np.repeat(np.arange(classes), 3)  # so each side has each class
    scorer = scorer_for(key, kind, rows)
    scored = scorer.score(rows.read(scorer))
    public = np.arange(len(rows.y)) % 3 == 0
    for name, at in (("public", public), ("private", ~public), ("hidden", public | ~public)):
        chances = None if rows.chances is None else rows.chances[at]
        expected = ORACLES[key](rows.y[at], rows.values[at], chances, rows.x[at])
        assert scored.metrics[name][key] == pytest.approx(expected, rel=1e-9, abs=1e-9)


@every_metric
@pytest.mark.parametrize("seed", range(2))
def test_no_constant_beats_the_baseline_or_earns_a_mark(key, kind, classes, seed):
    metric = METRICS[key]
    rows = draw(kind, classes, 301, seed, skill=4)
    lenient = Thresholds(-1e30, -1e29) if metric.higher_is_better else Thresholds(1e30, 1e29)
    scorers = [scorer_for(key, kind, rows, thresholds=lenient)]
    if metric.decides:
        scorers.append(scorer_for(key, kind, rows, reference=True))
    for scorer in scorers:
        gains = []
        for value, chances in constants(kind, classes, rows.y, np.random.default_rng(seed)):
            scored = scorer.score(scorer.read([value] * 301, 301, chances))
            assert (scored.public.mark, scored.private.mark) == (0, 0)
            assert scored.diagnoses[0].code == "constant"
            private = scored.private
            gains.append(metric.gain(private.scores[key].value, private.anchors.baseline))
        assert max(gains) == pytest.approx(0, abs=1e-12)


@every_metric
def test_reference_earns_full_marks_and_a_weaker_model_a_part(key, kind, classes):
    rows = draw(kind, classes, 900, 1, skill=4)
    weaker = draw(kind, classes, 900, 1, skill=1.7)
    scorer = scorer_for(key, kind, rows, reference=METRICS[key].decides)
    best, other = (scorer.score(each.read(scorer)).private for each in (rows, weaker))
    assert METRICS[key].gain(best.scores[key].value, other.scores[key].value) > 0
    if METRICS[key].decides:
        assert 0 < other.mark < best.mark == 1


@every_metric
def test_stored_predictions_score_the_same(key, kind, classes):
    rows = draw(kind, classes, 90, 2)
    scorer = scorer_for(key, kind, rows)
    read = rows.read(scorer)
    restored = predictions.from_bytes(predictions.to_bytes(read, read))
    assert scorer_for(key, kind, rows).score(*restored) == scorer.score(read, read)


@every_metric
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_tiny_sets_give_finite_ordered_intervals(key, kind, classes, size):
    for seed in range(15):
        estimate = estimate_of(key, classes, draw(kind, classes, size, seed, ties=True))
        low, high = estimate.bounds(Z95)
        assert type(low) is type(high) is type(estimate.value) is float
        assert -np.inf < low <= estimate.value <= high < np.inf


def estimate_of(key, classes, rows):
    truth = Truth(rows.y, classes, 1, rows.x)
    return formula(key)(Comparison(truth, Predictions(rows.values, rows.chances)))


@every_metric
def test_interval_covers_the_population_value_about_95_times_in_100(key, kind, classes):
    skill = 2.5 if key == "silhouette" else 1.5
    if key == "silhouette":  # which looks at only so many rows at once
        parts = [estimate_of(key, classes, draw(kind, classes, 1000, s, skill)) for s in range(20)]
        true = np.mean([part.value for part in parts])
    else:
        true = estimate_of(key, classes, draw(kind, classes, 100_000, 10**6, skill)).value
    samples = (draw(kind, classes, 150, seed, skill) for seed in range(300))
    bounds = np.array([estimate_of(key, classes, rows).bounds(Z95) for rows in samples])
    assert 0.9 <= ((bounds[:, 0] <= true) & (true <= bounds[:, 1])).mean() < 1
