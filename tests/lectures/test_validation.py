import numpy as np
import pytest
from sklearn.model_selection import KFold, train_test_split

from tests.lectures.worked_answers import claims, drawn, right, shows


def test_split_sizes_are_those_of_a_stratified_scikit_learn_split():
    for draw in drawn("train_test_sizes"):
        n, rare, share = draw["inputs"].values()
        y = np.arange(n) < rare
        # The nudge stops binary noise from rounding a whole size down.
        train, test = train_test_split(y, train_size=share / 100 + 1e-9, stratify=y, random_state=0)
        assert shows(draw, n, rare, share)
        assert [part["answer"] for part in draw["parts"]] == [len(train), len(test), test.sum()]


def test_fits_and_training_rows_are_those_of_scikit_learns_folds():
    for draw in drawn("k_fold_sizes_and_fits"):
        n, k, tried = draw["inputs"].values()
        sizes = [len(train) for _ in range(tried) for train, _ in KFold(k).split(np.arange(n))]
        assert shows(draw, tried, k, n)
        assert draw["parts"][0]["answer"] == len(sizes)
        assert {draw["parts"][1]["answer"]} == set(sizes)


def test_the_setting_with_the_lowest_mean_error_is_chosen():
    for draw in drawn("k_fold_choose_setting"):
        errors, asked, names = draw["inputs"].values()
        score, pick = draw["parts"]
        assert shows(draw, errors)
        assert names[asked].lower() in score["prompt"]
        assert score["answer"] == pytest.approx(np.mean(errors[asked]))
        assert right(pick) == [names[np.mean(errors, axis=1).argmin()]]


def test_a_learning_curve_is_judged_by_where_its_curves_end():
    seen = set()
    for draw in drawn("read_learning_curve", 12):
        sizes, train, valid, goal, at = draw["inputs"].values()
        verdict = "meets" if valid[-1] <= goal else "underfits" if train[-1] > goal else "overfits"
        assert shows(draw, goal, sizes, train, valid)
        assert shows(draw["parts"][0], sizes[at])
        assert draw["parts"][0]["answer"] == np.subtract(valid, train)[at]
        assert verdict in right(draw["parts"][1])[0]
        seen.add(verdict)
    assert len(seen) == 3


def test_a_claimed_training_size_is_true_when_scikit_learns_folds_have_it():
    for draw in claims("k_fold_size_claim"):
        n, k, share, claimed = draw["inputs"].values()
        kept, _ = train_test_split(np.arange(n), test_size=round(n * share / 100), shuffle=False)
        assert shows(draw, n, share, k, claimed)
        assert draw["answer"] == all(len(train) == claimed for train, _ in KFold(k).split(kept))
