"""Turning whatever `predict` returned into one value a row, or saying why it can't be."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.datasets.sources import LARGEST_VALUE
from grader.scoring.classes import Classes
from grader.scoring.predictions import PredictionError, refusal

_PICK_A_LABEL = (
    "Return model.predict(X) rather than predict_proba or decision_function, use a classifier "
    "rather than a regressor, or apply a threshold yourself."
)


def as_array(raw: object, what: str) -> NDArray[Any]:
    """An array with no guess about text: ["a", 1] keeps its 1 a number."""
    if isinstance(raw, pd.Series | pd.DataFrame | pd.Index | pd.api.extensions.ExtensionArray):
        raw = raw.to_numpy()
    elif isinstance(raw, list | tuple | range):
        try:
            raw = np.array(raw, dtype=object)
        except ValueError:
            raw = None
    if isinstance(raw, np.ma.MaskedArray):
        raw = np.where(np.ma.getmaskarray(raw), np.array(None), raw.data)
    if not isinstance(raw, np.ndarray) or raw.ndim == 0:
        raise refusal(
            "not_a_list",
            f"The {what} are not a list",
            "got None" if raw is None else f"got a value of type {type(raw).__name__:.40}",
            "a list, array or Series with an entry for each row of X",
            "Check that your function ends with a return, such as return model.predict(X).",
        )
    return np.asarray(raw)


def check_length(array: NDArray[Any], rows: int, what: str) -> None:
    if len(array) != rows:
        raise refusal(
            "wrong_length",
            f"The number of {what} is wrong",
            f"got {len(array):,}",
            f"{rows:,}, one for each row of X in the same order",
            "Predict from the X that is passed in, and fill its gaps rather than dropping rows.",
        )


def as_column(raw: object, rows: int, *, labels: bool) -> NDArray[Any]:
    array = as_array(raw, "predictions")
    if array.size and array.size != len(array):
        raise refusal(
            "wrong_shape",
            "The predictions are not one column",
            f"got a table of shape {array.shape}",
            f"one value for each of the {rows:,} rows",
            f"These may be probabilities. {_PICK_A_LABEL}"
            if labels
            else "Return only the column of predictions.",
        )
    column = array.reshape(-1)
    check_length(column, rows, "predictions")
    return column


def as_numbers(array: NDArray[Any], what: str = "predictions") -> NDArray[np.float64]:
    _refuse_gaps(array, what)
    try:
        if array.dtype.kind not in "biufOUT":
            raise TypeError
        with np.errstate(over="ignore"):
            numbers = array.astype(np.float64)
    except TypeError, ValueError, OverflowError:
        odd = [value for value in array.ravel().tolist() if not isinstance(value, int | float)]
        raise refusal(
            "not_numbers",
            f"The {what} are not all numbers",
            f"got {quote(odd or array.ravel().tolist())}",
            "a real number for each row",
            "Return the numbers themselves, not text, labels or lists.",
        ) from None
    _refuse_gaps(numbers, what)
    if (huge := np.abs(numbers) > LARGEST_VALUE).any():
        raise refusal(
            "infinite",
            f"Some {what} are infinite or enormous",
            f"got {quote(numbers[huge].tolist())} in {_where(huge)}",
            f"finite numbers within ±{LARGEST_VALUE:g}",
            "Look for a division by zero, an overflowing exp or a learning rate that diverges.",
        )
    return numbers


def as_classes(column: NDArray[Any], classes: Classes) -> NDArray[np.intp]:
    at, distinct = _distinct(column)
    codes = []
    for label in distinct:
        code = classes.code(label)
        if code is None or code >= classes.known:
            raise _unknown_labels(label, distinct, classes)
        codes.append(code)
    return np.array(codes, dtype=np.intp)[at]


def as_clusters(column: NDArray[Any]) -> NDArray[np.intp]:
    at, distinct = _distinct(column)
    if fractions := [v for v in distinct if isinstance(v, float) and not v.is_integer()]:
        raise refusal(
            "not_clusters",
            "The predictions are not cluster labels",
            f"got {quote(fractions)}",
            "a whole number or a name for each row's cluster",
            "Return predict(X) or fit_predict(X), not distances or probabilities.",
        )
    return at


def quote(values: Sequence[object]) -> str:
    return ", ".join(map(_spell, values[:5])) + (", …" if len(values) > 5 else "")


def _spell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge integer"
    return repr(value)[:40]


def _distinct(column: NDArray[Any]) -> tuple[NDArray[np.intp], list[Any]]:
    try:
        if column.dtype.kind not in "biufOUT":
            raise TypeError
        plain = column.astype(np.float64) if column.dtype.kind == "f" else column
        at, distinct = pd.factorize(plain.astype(object) if plain.dtype.kind in "UT" else plain)
    except TypeError, ValueError:
        raise refusal(
            "not_labels",
            "The predictions are not single labels",
            f"got {quote(column[:6].tolist())}",
            "one number or one piece of text for each row",
            "Return a flat list of labels.",
        ) from None
    if (at < 0).any():
        _refuse_gaps(column, "predictions")
    return at, [v.item() if isinstance(v, np.generic) else v for v in distinct.tolist()]


def _unknown_labels(first: object, distinct: list[Any], classes: Classes) -> PredictionError:
    expected = f"the labels of train.csv: {classes.listing()}"
    numbers = all(isinstance(value, int | float) for value in distinct)
    came = f"got {quote(sorted(distinct) if numbers else [first])}"
    if numbers and all(value in range(-1, classes.known + 1) for value in distinct):
        fix = (
            "Turn the codes back, with your encoder's inverse_transform or the reverse of your "
            "mapping, or fit on the labels as they are: scikit-learn needs no encoding of y."
        )
        return refusal("encoded_labels", "The labels look encoded", came, expected, fix)
    if numbers and any(isinstance(value, float) and not value.is_integer() for value in distinct):
        fault = "The predictions look like probabilities or scores, not labels"
        return refusal("probabilities_for_labels", fault, came, expected, _PICK_A_LABEL)
    fix = "Spell each label exactly as it is there, capitals and spaces included."
    return refusal("unknown_label", "A prediction is none of the classes", came, expected, fix)


def _refuse_gaps(array: NDArray[Any], what: str) -> None:
    if (gaps := pd.isna(array)).any():
        raise refusal(
            "missing",
            f"Some {what} are missing (NaN)",
            f"in {_where(gaps)}",
            "a value for every row",
            "Fill the gaps in X inside your model (SimpleImputer), and check that each mapping "
            "covers every category.",
        )


def _where(mask: NDArray[np.bool_]) -> str:
    rows = np.flatnonzero(mask.reshape(len(mask), -1).any(axis=1))
    return f"{len(rows):,} of {len(mask):,} rows, first at position {rows[0]:,}"
