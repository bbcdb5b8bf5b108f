"""Checking what `predict_proba` returned, and putting its columns in the task's order."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.scoring.checks import as_array, as_classes, as_numbers, check_length, quote
from grader.scoring.classes import Classes
from grader.scoring.predictions import PredictionError, refusal

_ROUNDING = 0.02  # how far from 1 a row may sum, as in a file written with two decimals
_NOISE = 1e-6


def no_probabilities() -> PredictionError:
    return refusal(
        "no_probabilities",
        "This task is scored on probabilities",
        "none came",
        "a model with predict_proba(X)",
        "Use a classifier that has one, such as LogisticRegression, or wrap yours in "
        "CalibratedClassifierCV.",
    )


def as_probabilities(
    raw: object, rows: int, order: object, classes: Classes
) -> NDArray[np.float64]:
    """A column for each class. `order` names the given columns; by default they are sorted."""
    if raw is None:
        raise no_probabilities()
    array = as_array(raw, "probabilities")
    check_length(array, rows, "rows of probabilities")
    given = as_numbers(array, "probabilities").reshape(rows, -1)
    if (outside := (given < -_NOISE) | (given > 1 + _NOISE)).any():
        raise _not_probabilities(f"got {quote(given[outside][:6].tolist())}")
    given = given.clip(0, 1)
    if order is None and isinstance(raw, pd.DataFrame) and _names_classes(raw, classes):
        order = list(raw.columns)
    codes = np.arange(classes.known)
    if order is not None:
        codes = as_classes(as_array(order, "model's classes").reshape(-1), classes)
    if given.shape[1] == 1 and classes.known == 2 and classes.positive < 2:
        named = codes[0] if len(codes) == 1 else classes.positive
        given, codes = np.hstack([given, 1 - given]), np.array([named, 1 - named])
    if given.shape[1] != len(codes) or len(set(codes.tolist())) != len(codes):
        raise refusal(
            "wrong_probability_shape",
            "The probabilities don't have a column for each class",
            f"got the shape {array.shape}",
            f"{classes.known} columns, for {classes.listing()}",
            "Return predict_proba(X) whole.",
        )
    sums = given @ np.ones(len(codes))
    if (off := np.abs(sums - 1)).max() > _ROUNDING:
        raise _not_probabilities(f"a row sums to {sums[off.argmax()]:.4g}")
    table = np.zeros((rows, len(classes.labels)))
    table[:, codes] = given / np.where(off > _NOISE, sums, 1)[:, None]
    return table


def _names_classes(table: pd.DataFrame, classes: Classes) -> bool:
    numbered_by_pandas = isinstance(table.columns, pd.RangeIndex)
    return not numbered_by_pandas and all(classes.code(name) is not None for name in table.columns)


def _not_probabilities(came: str) -> PredictionError:
    return refusal(
        "not_probabilities",
        "These are not probabilities",
        came,
        "numbers from 0 to 1 that sum to 1 in each row",
        "Return predict_proba(X), not decision_function, percentages or logarithms.",
    )
