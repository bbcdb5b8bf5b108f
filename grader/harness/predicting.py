"""Ask a model for what its kind of task scores, as arrays of plain values."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Kind
from grader.harness.causes import Unusable
from grader.harness.forms import as_input

_MAX_TEXT = 200


def ask(model: Any, features: pd.DataFrame, kind: Kind, probabilities: bool) -> dict[str, object]:
    def call(method: Callable[[Any], Any]) -> Any:
        return method(as_input(model, features.copy(deep=False)))  # it may alter what it is given

    if kind is Kind.ANOMALY:
        scores = _plain(_abnormality(model, call), features)
        # A detector's own `predict` marks the few outliers with -1 and the rest with 1.
        verdicts = scores.dtype.kind in "if" and (np.abs(scores) == 1).all() and scores.sum() > 0
        return {"values": -scores if verdicts else scores}
    method = model.predict if hasattr(model, "predict") else model.fit_predict
    answer: dict[str, object] = {"values": _plain(call(method), features)}
    if probabilities and hasattr(model, "predict_proba"):
        table = call(model.predict_proba)
        answer["probabilities"] = _plain(table, features)
        named = isinstance(table, pd.DataFrame) and not isinstance(table.columns, pd.RangeIndex)
        classes = table.columns if named else getattr(model, "classes_", None)
        answer["classes"] = None if classes is None else _plain(classes, features)
    return answer


def _abnormality(model: Any, call: Callable[[Any], Any]) -> Any:
    """In scikit-learn a higher score means a more normal row, so its scores are turned round."""
    last = getattr(model, "best_estimator_", model)
    while steps := getattr(last, "steps", None):
        last = steps[-1][1]
    own = [vars(base) for base in type(last).__mro__ if not base.__module__.startswith("sklearn.")]
    if not any("predict" in members for members in own):
        if hasattr(model, "score_samples"):
            return -np.asarray(call(model.score_samples))
        if hasattr(last, "negative_outlier_factor_"):
            call(model.fit_predict)
            return -last.negative_outlier_factor_
    return call(model.predict if hasattr(model, "predict") else model.fit_predict)


def _plain(values: Any, features: pd.DataFrame) -> np.ndarray:
    if values is None:
        raise Unusable(
            "predict(X) returned None, but one prediction for each row of X was expected. "
            "Does it end with `return`?"
        )
    if isinstance(values, pd.Series | pd.DataFrame) and _is_reordered(values.index, features):
        raise Unusable(
            "predict(X) returned its rows in another order than X has them. Keep X's order, or "
            "end with `.sort_index()`."
        )
    if hasattr(values, "toarray"):
        values = values.toarray()
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind in "biuf":
        return array
    if array.ndim == 0:
        raise Unusable(
            f"predict(X) returned one value of type {type(values).__name__}, but a list, Series or "
            "array with one prediction for each row of X was expected."
        )
    # Asked for as objects, so that a gap among text stays a gap and doesn't become "nan".
    items = [_scalar(item) for item in np.asarray(values, dtype=object).ravel().tolist()]
    return np.array(items, dtype=object).reshape(array.shape)


def _is_reordered(index: pd.Index[Any], features: pd.DataFrame) -> bool:
    if index.dtype.kind != "i" or index.is_monotonic_increasing:
        return False
    return index.sort_values().equals(features.index)


def _scalar(item: object) -> object:
    if isinstance(item, np.number | np.bool_):
        item = item.item()
    if item is None or item is pd.NA:
        return None
    return item if isinstance(item, int | float) else str(item)[:_MAX_TEXT]
