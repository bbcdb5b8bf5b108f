"""What a student sees before release, and what it must not give away."""

from collections import Counter

import numpy as np
import pytest

from tests.grader.scoring.cases import score, scorer

Y = np.random.default_rng(0).normal(1000, 100, 300)
PUBLIC = np.arange(300) % 3 == 0


def shown(scored):
    return scored.train, scored.public, scored.diagnoses


@pytest.mark.parametrize("kind", ["regression", "classification"])
def test_nothing_shown_depends_on_private_rows(kind):
    rng = np.random.default_rng(1)
    y = Y if kind == "regression" else rng.choice(3, 300)
    keys = "mse r2" if kind == "regression" else "f1_macro accuracy"
    guess = np.where(rng.random(300) < 0.6, y, y[::-1])
    other = np.where(PUBLIC, y, np.sort(y))
    one = score(scorer(kind, keys, y, reference=y), guess, y)
    two = score(
        scorer(kind, keys, other, train=y, reference=other), np.where(PUBLIC, guess, y[0]), y
    )
    assert shown(one) == shown(two)
    assert one.private != two.private


def test_public_scores_keep_three_digits_and_private_ones_all():
    scored = score(scorer("regression", "mae r2", Y), Y + 12.34567, Y + 1.23456)
    assert scored.public.scores["mae"].value == 12.3
    assert scored.train == {"mae": 1.23, "r2": 1.0}
    assert scored.private.scores["mae"].value == pytest.approx(12.34567)


@pytest.mark.parametrize("probe", [1e9, -1e12, 1e30, 1e60])
@pytest.mark.parametrize("alone", [True, False])
def test_an_extreme_prediction_reveals_nothing_of_the_row_it_singles_out(probe, alone):
    swapped = Y.copy()
    swapped[[0, 3]] = Y[[3, 0]]  # both are public
    predicted = np.where((np.arange(300) == 0) == alone, probe, 1000.0)
    one, two = (
        score(scorer("regression", "mse rmse mae r2 rae rse", y, train=Y), predicted)
        for y in (Y, swapped)
    )
    assert abs(Y[0] - Y[3]) > 1
    assert shown(one) == shown(two)


@pytest.mark.parametrize("seed", range(10))
def test_residual_bins_are_round_adjoining_and_never_hold_a_lone_row(seed):
    errors = np.random.default_rng(seed).standard_t(2, 300) * 10.0 ** (seed - 4)
    bins = score(scorer("regression", "mse", Y), Y - errors).public.residuals
    edges = [bins[0].low, *(each.high for each in bins)]
    assert [each.low for each in bins] == edges[:-1]
    assert all(float(f"{edge:.2g}") == edge for edge in edges)
    expected, _ = np.histogram(errors[PUBLIC], [-np.inf, *edges[1:-1], np.inf])
    assert [each.count for each in bins] == expected.tolist()
    assert not {1, 2} & set(expected)


def test_perfect_predictions_fill_one_bin():
    (only,) = score(scorer("regression", "mse", Y), Y).public.residuals
    assert only.low <= 0 < only.high
    assert only.count == 100


def test_confusion_matrix_has_actual_classes_in_rows():
    rng = np.random.default_rng(2)
    y, predicted = rng.choice(["cat", "dog", "eel"], (2, 300))
    found = score(scorer("classification", "accuracy", y), predicted).public.confusion
    pairs = Counter(zip(y[PUBLIC], predicted[PUBLIC], strict=True))
    assert found.labels == ("cat", "dog", "eel")
    assert found.counts == tuple(tuple(pairs[a, p] for p in found.labels) for a in found.labels)


def test_public_confusion_matrix_is_withheld_when_it_would_show_one_rows_label():
    predicted = ["eel", "eel"] + ["cat"] * 298
    scored = score(
        scorer("classification", "accuracy", ["cat", "dog", "eel", "dog"] * 75), predicted
    )
    assert scored.public.confusion is None
    assert sum(row[2] for row in scored.private.confusion.counts) == 1


def test_secret_training_labels_are_not_scored_for_the_student():
    y = [0, 1, 2, 2] * 10
    scoring = scorer("clustering", "ari silhouette", y)
    assert set(scoring.train_scores(scoring.read(y, 40))) == {"silhouette"}
    scored = score(scoring, y, y)
    assert set(scored.train) == {"silhouette"}
    assert scored.metrics["train"]["ari"] == 1
