import numpy as np
import pytest
from scipy.stats import sem

from grader.scoring import ladder
from grader.scoring.catalogue import METRICS
from grader.scoring.scorer import Scorer
from tests.grader.scoring import cases


def rungs(kind, key, truth, *guesses):
    """All of `truth` is public, and a copy of it is private."""
    public = np.arange(2 * len(truth)) < len(truth)
    scorer = cases.scorer(kind, key, np.tile(truth, 2), public=public)
    return [ladder.measure(scorer, scorer.read(np.tile(g, 2), len(public))) for g in guesses]


def test_with_few_rows_the_error_is_that_of_the_paired_differences():
    truth, one, other = np.random.default_rng(0).normal(size=(3, 30))
    paired = sem((truth - one) ** 2 - (truth - other) ** 2)
    found = ladder.standard_error(*rungs("regression", "mse", truth, one, other))
    assert found == pytest.approx(paired)


def test_with_many_rows_the_error_is_right_on_average():
    rng, ratios = np.random.default_rng(0), []
    for _ in range(30):
        truth, one, other = rng.integers(0, 2, size=(3, 500))
        paired = sem((truth == one).astype(int) - (truth == other))
        found = ladder.standard_error(*rungs("classification", "accuracy", truth, one, other))
        ratios.append(found / paired)
    assert np.mean(ratios) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("rows", [10, 33, 47, 65, 100])
def test_changing_one_row_never_gives_its_label_away(rows):
    truth, guess = np.random.default_rng(rows).integers(0, 2, size=(2, rows))
    probes = [guess ^ (np.arange(rows) == row) for row in range(rows)]
    first, *others = rungs("classification", "accuracy", truth, guess, *probes)
    assert not any(ladder.climbs(other, first) for other in others)


@pytest.mark.parametrize("key", ["mse", "mae", "r2"])
def test_only_a_clear_gain_is_reported_whichever_way_is_better(key):
    truth, noise = np.random.default_rng(0).normal(size=(2, 200))
    sizes = [1, 2, 1, 0.3, 0.6, 0]
    made = rungs("regression", key, truth, *(truth + size * noise for size in sizes))
    assert list(ladder.reported(made)) == [True, False, False, True, False, True]


def test_private_labels_leave_no_trace_in_a_rung():
    truth, guess = np.random.default_rng(0).normal(size=(2, 90))
    public = np.arange(90) % 3 == 0
    scorers = [cases.scorer("regression", "mse", t) for t in (truth, np.where(public, truth, 9))]
    assert len({ladder.measure(each, each.read(guess, 90)) for each in scorers}) == 1


@pytest.mark.parametrize("metric", [m for m in METRICS.values() if m.decides], ids=lambda m: m.key)
def test_every_metric_reports_a_perfect_model_after_a_random_one_and_no_repeat(metric):
    rng, kind = np.random.default_rng(0), metric.kinds[0]
    truth, guess = np.arange(300) % 2, rng.integers(0, 2, 300)
    data = cases.dataset(truth, features=truth[:, None] + rng.normal(0, 0.1, (300, 2)))
    scorer = Scorer(cases.task(kind, metric.key), data)
    made = [
        ladder.measure(scorer, scorer.read(each, 300, 0.1 + 0.8 * np.eye(2)[each]))
        for each in (guess, truth, truth, guess)
    ]
    assert list(ladder.reported(made)) == [True, True, False, False]
