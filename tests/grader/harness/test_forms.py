"""Code that is sound, though not laid out as the starter is."""

import pytest

from grader.contract import Status
from tests.grader.grading.samples import LINEAR, grade, line

WEIGHTS = """
import numpy as np, pandas as pd
def fit(X, y):
    return np.linalg.lstsq(np.c_[np.ones(len(X)), X], y)[0]
train = pd.read_csv("train.csv")
weights = fit(train[["a", "b"]], train.y)
def predict(X):
    return np.c_[np.ones(len(X)), X] @ weights
"""


@pytest.mark.parametrize(
    "code",
    [
        WEIGHTS,
        LINEAR + "def fit(X, y):\n    model.fit(X, y)",
        LINEAR + "def fit(X, y):\n    del X['a']",
        "from sklearn.model_selection import *\nfrom sklearn.impute import *\n" + LINEAR,
    ],
    ids=["fit returns weights", "fit trains the model", "fit is a mere helper", "star imports"],
)
def test_the_first_form_that_applies_is_graded(grader, code):
    result = grade(grader, line, code)
    assert result.status is Status.SCORED, result.report
    assert result.private.mark == 1


def test_a_fit_that_returns_weights_and_has_no_predict_is_told_what_came(grader):
    report = grade(grader, line, WEIGHTS.replace("def predict", "def apply")).report
    assert report.status is Status.INVALID
    assert "returned a value of type ndarray" in report.message
