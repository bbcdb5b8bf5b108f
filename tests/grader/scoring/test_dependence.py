"""Intervals and diagnoses where rows err together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression

from grader.contract import Split
from grader.scoring.scorer import Scorer
from tests.grader.scoring import cases

ROWS = 1600
TIMES, GROUPS = np.arange(ROWS), np.arange(ROWS) // 20
BY_TIME, BY_GROUP = Split(time="a"), Split(group="a")


def scorer(split, y, train=None, keys=None, kind="regression", metric="mse", reference=None):
    keys = (TIMES if split.time else GROUPS) if keys is None else keys
    features = pd.DataFrame({"a": keys, "b": 0.0})
    data = cases.dataset(y, train, TIMES < ROWS // 2, features)
    task, data = cases.task(kind, metric, split=split), replace(data, train_features=features)
    return Scorer(task, data, reference)


def errors(split, rng):
    """Each has a mean square of 1."""
    if split.time:
        return lfilter([0.19**0.5], [1, -0.9], rng.normal(size=ROWS + 100))[100:]
    return rng.normal(0, 0.8, ROWS)[GROUPS] + rng.normal(0, 0.6, ROWS)


def covered(declared, actual):
    rng, y = np.random.default_rng(0), np.zeros(ROWS)
    scoring = scorer(declared, y)
    found = [cases.score(scoring, errors(actual, rng)).private.scores["mse"] for _ in range(200)]
    return np.mean([score.low <= 1 <= score.high for score in found])


@pytest.mark.parametrize("split", [BY_TIME, BY_GROUP])
def test_an_interval_holds_the_true_score_when_rows_err_together(split):
    assert covered(Split(), split) < 0.7
    assert 0.88 <= covered(split, split) <= 0.99


def test_groups_that_are_right_or_wrong_as_one_count_as_one_row_each():
    y = TIMES % 2
    scoring = scorer(BY_GROUP, y, kind="classification", metric="accuracy")
    wrong = np.random.default_rng(1).permutation(np.arange(40) < 20)[GROUPS % 40]
    found = cases.score(scoring, y ^ wrong).private.scores["accuracy"]
    assert found.high - found.low == pytest.approx(2 * 1.96 * (0.25 / 40) ** 0.5, rel=0.25)


def test_independent_rows_keep_nearly_the_same_interval():
    y = np.random.default_rng(2).normal(size=ROWS)
    plain, blocked = (
        cases.score(scorer(split, y), y / 2).private.scores["mse"] for split in (Split(), BY_TIME)
    )
    assert 1 <= (blocked.high - blocked.low) / (plain.high - plain.low) < 1.4


def test_full_marks_do_not_get_cheaper_with_the_wider_interval():
    rng = np.random.default_rng(3)
    y = rng.normal(0, 5, ROWS)
    reference = scorer(BY_TIME, y).read(y + errors(BY_TIME, rng), ROWS)
    plain, blocked = (scorer(split, y, reference=reference) for split in (Split(), BY_TIME))
    assert blocked.public_anchors == plain.public_anchors


@pytest.mark.parametrize("size", [800, 400, 1])
def test_any_number_of_groups_and_a_wild_prediction_give_a_finite_interval(size):
    y, predicted = (TIMES // 400).astype(float), np.where(TIMES < 900, 1e60, 0)
    scoring = scorer(BY_GROUP, y, keys=TIMES // size, metric="r2 mse")
    for score in cases.score(scoring, predicted).private.scores.values():
        assert -np.inf < score.low <= score.value <= score.high < np.inf


@pytest.mark.parametrize("split", [BY_TIME, BY_GROUP])
def test_a_model_as_good_on_new_rows_as_on_old_is_not_said_to_overfit(split):
    rng = np.random.default_rng(4)
    for _ in range(60):
        y, train = rng.normal(0, 1.3, (2, ROWS))
        predicted = y + errors(split, rng), train + errors(split, rng)
        found = cases.score(scorer(split, y, train), *predicted).diagnoses
        assert "overfitting" not in [each.code for each in found]


@pytest.mark.parametrize(("split", "folds"), [(BY_TIME, "TimeSeriesSplit"), (BY_GROUP, "GroupK")])
def test_a_model_that_memorises_is_told_to_validate_as_the_task_splits(split, folds, capsys):
    rng = np.random.default_rng(5)
    y = rng.normal(0, 1.5, ROWS)
    (found,) = cases.score(scorer(split, y), y + errors(split, rng), y).diagnoses
    assert found.code == "overfitting"
    assert folds in found.fix
    exec(found.fix, {"model": LinearRegression(), "X": pd.DataFrame({"a": GROUPS}), "y": GROUPS})
    assert float(capsys.readouterr().out) == pytest.approx(1)
