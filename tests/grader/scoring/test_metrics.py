import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.stats import binomtest

from grader.scoring import points
from grader.scoring.comparison import Comparison, Truth
from grader.scoring.intervals import Z95
from grader.scoring.metrics import formula
from grader.scoring.predictions import Predictions
from tests.grader.scoring.cases import ORACLES, score, scorer


def estimate(key, y, p, classes=2, chances=None, x=None):
    truth = Truth(np.array(y), classes, 1, x)
    return formula(key)(Comparison(truth, Predictions(np.array(p), chances)))


def test_worked_classification_example():
    scoring = scorer("classification", "accuracy precision recall f1", [1, 1, 0, 0, 1])
    assert score(scoring, [1, 0, 1, 0, 1]).metrics["hidden"] == pytest.approx(
        {"accuracy": 0.6, "precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3}
    )


def test_worked_regression_example():
    scoring = scorer("regression", "mse mae rse r2 rae", [1, 2, 3, 4, 5])
    assert score(scoring, [0.8, 1.9, 2.9, 4.1, 5.2]).metrics["hidden"] == pytest.approx(
        {"mse": 0.022, "mae": 0.14, "rse": 0.011, "r2": 0.989, "rae": 7 / 60}
    )


def test_the_likeliest_class_stands_in_for_missing_labels():
    scoring = scorer("classification", "accuracy", ["a", "b", "c", "d"])
    read = scoring.read(None, 1, [[0.1, 0.3, 0.4, 0.2]])
    assert scoring.classes.names[read.values[0]] == "c"


@pytest.mark.parametrize(
    ("key", "y", "p", "expected"),
    [
        ("r2", [0.1] * 3, [0.1] * 3, 1),
        ("r2", [0.1] * 3, [0.1, 0.1, 0.2], 0),
        ("r2", [4.0], [5.0], 0),
        ("rse", [2.0, 2.0], [2.0, 3.0], 1),
        ("rae", [2.0, 2.0], [2.0, 2.0], 0),
        ("precision", [0, 1], [0, 0], 0),
        ("recall", [0, 0], [0, 1], 0),
        ("f1", [0, 0], [0, 0], 0),
        ("roc_auc", [1, 1], [0.2, 0.9], 0.5),
        ("average_precision", [0, 0], [0.2, 0.9], 0),
        ("ari", [0, 0, 0], [0, 0, 0], 1),
        ("ari", [0, 1, 1], [0, 0, 0], 0),
        ("silhouette", [0, 1, 1], [0, 0, 0], 0),
        ("silhouette", [0, 1, 1], [0, 1, 2], 0),
    ],
)
def test_undefined_cases_have_their_documented_values(key, y, p, expected):
    assert estimate(key, y, p, x=np.eye(3)).value == expected


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("key", ["f1_macro", "f1_weighted", "balanced_accuracy"])
def test_absent_and_only_predicted_classes_count_as_in_scikit_learn(key):
    y, p = [0, 0, 1, 1, 1, 4], [0, 2, 1, 1, 0, 0]
    assert estimate(key, y, p, classes=5).value == pytest.approx(ORACLES[key](y, p, None, None))


def test_a_certain_mistake_costs_what_it_does_in_scikit_learn():
    chances = np.array([[1.0, 0.0], [1.0, 0.0]])
    expected = ORACLES["log_loss"]([0, 1], None, chances, None)
    assert estimate("log_loss", [0, 1], [0, 0], chances=chances).value == pytest.approx(expected)


def test_silhouette_of_lone_and_coinciding_points_is_scikit_learns():
    x, p = np.array([[0.0], [0.0], [0.0], [0.0], [5.0], [6.0], [9.0]]), [0, 0, 1, 1, 2, 2, 3]
    expected = ORACLES["silhouette"](None, p, None, x)
    assert estimate("silhouette", [0] * 7, p, x=x).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "most", "kept"),
    [(2345, points.MOST_POINTS, slice(None)), (2999, 1500, slice(None, None, 2))],
)
def test_silhouette_is_exact_up_to_a_limit_and_then_evenly_spaced(monkeypatch, rows, most, kept):
    monkeypatch.setattr(points, "MOST_POINTS", most)
    x = np.random.default_rng(0).normal(size=(rows, 3))
    p = np.digitize(x[:, 0], [-1, 0.5])
    expected = ORACLES["silhouette"](None, p[kept], None, x[kept])
    assert estimate("silhouette", [0] * rows, p, x=x).value == pytest.approx(expected)


def test_silhouette_of_very_many_clusters_needs_little_memory():
    x, p = np.random.default_rng(0).normal(size=(4000, 2)), np.arange(4000) // 2
    tracemalloc.start()
    try:
        found = estimate("silhouette", [0] * 4000, p, x=x)
        found.bounds(Z95)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * 4000 * 8 / 4  # a quarter of a table of clusters by rows
    assert found.value == pytest.approx(ORACLES["silhouette"](None, p, None, x))


@pytest.mark.parametrize("right", [0, 162, 171])
def test_accuracy_has_wilsons_interval(right):
    found = estimate("accuracy", [1] * 171, [1] * right + [0] * (171 - right)).bounds(Z95)
    assert found == pytest.approx(tuple(binomtest(right, 171).proportion_ci(method="wilson")))


def test_what_pages_import_pulls_in_no_numerical_library():
    program = (
        "import sys, grader.scoring.catalogue, grader.datasets.rows, grader.datasets.findings,"
        "grader.authoring.tasks; print({'numpy', 'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
