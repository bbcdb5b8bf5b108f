"""Find what a submission leaves to predict with: `fit`, else `predict`, else `model`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import pandas as pd

from grader.contract import Kind
from grader.harness.causes import Unusable
from grader.harness.script import Script

Training = Callable[[], tuple[pd.DataFrame, "pd.Series[Any] | None"]]

_METHODS = {
    Kind.CLUSTERING: ("predict", "fit_predict"),
    Kind.ANOMALY: ("predict", "fit_predict", "score_samples"),
}


@dataclass(frozen=True)
class Form:
    name: str  # fit, predict or model
    given: Any
    trained: bool  # by the submission itself, on data that it prepared


def can_predict(thing: object, kind: Kind) -> bool:
    methods = _METHODS.get(kind, ("predict",))
    return not inspect.isclass(thing) and any(callable(getattr(thing, m, None)) for m in methods)


def find(script: Script, kind: Kind) -> Form | None:
    names = script.names
    if _takes(names.get("fit"), 2):
        return Form("fit", names["fit"], trained=False)
    return _other_than_fit(script, kind)


def _other_than_fit(script: Script, kind: Kind) -> Form | None:
    names = script.names
    methods = ("predict", "predict_proba", "fit_predict")
    functions = SimpleNamespace(**{m: names[m] for m in methods if _takes(names.get(m), 1)})
    if can_predict(functions, kind):
        return Form("predict", functions, trained=True)
    model = names.get("model")
    if can_predict(model, kind):
        return Form("model", model, trained=is_fitted(model, script))
    return None


def train(form: Form, script: Script, kind: Kind, training: Training) -> tuple[Form, Any]:
    """The form that applies, and what to predict with. Training rows are fetched only if needed."""
    if form.name == "fit":
        features, labels = training()
        fitted = form.given(features.copy(deep=False), labels)  # it may alter what it is given
        if can_predict(fitted, kind):
            return form, fitted
        other = _other_than_fit(script, kind)  # this `fit` may be a helper that returns weights
        if other is None:
            raise Unusable(
                f"fit(X, y) returned {_a(fitted)}, but it must return an object with predict(X). "
                "End it with `return model`."
            )
        form = other
    if hasattr(form.given, "exog") and hasattr(form.given, "fit"):
        return form, form.given.fit()  # statsmodels: it holds its data, and its results predict
    if not form.trained:
        features, labels = training()
        form.given.fit(as_input(form.given, features), labels)
    return form, form.given


def as_input(model: object, features: pd.DataFrame) -> Any:
    """A text vectoriser takes a column. Given a table, it would read the header as the text."""
    return features.iloc[:, 0] if features.shape[1] == 1 and reads_text(model) else features


def reads_text(model: object) -> bool:
    model = getattr(model, "estimator", model)
    while steps := getattr(model, "steps", None):
        model = steps[0][1]
    return hasattr(model, "build_analyzer")


def is_fitted(model: Any, script: Script) -> bool:
    if not callable(getattr(model, "fit", None)):
        return True
    if type(model).__module__.startswith("sklearn.") or hasattr(model, "__sklearn_is_fitted__"):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except NotFittedError:
            return False
        return True
    # A class of the student's own follows no convention, so its use in the code decides.
    from_code = any(model is script.names.get(fit.name) for fit in script.flow.fits)
    return from_code or any(a.endswith("_") and a[0] != "_" for a in getattr(model, "__dict__", ()))


def why_none(script: Script) -> str:
    names = script.names
    expected = "Your code must leave a function fit(X, y), a function predict(X), or a `model`."
    for name, wanted in (("fit", "fit(X, y)"), ("predict", "predict(X)")):
        if inspect.isfunction(names.get(name)):
            return f"Your {name}{inspect.signature(names[name])} can't be called as {wanted}."
    if inspect.isclass(model := names.get("model")):
        return f"`model` is a class, not an estimator. Write `model = {model.__name__}()`."
    if "model" in names:
        return f"`model` is {_a(model)}, which has no predict(X). {expected}"
    return f"Nothing was found to grade. {expected}"


def _takes(function: Any, arguments: int) -> bool:
    if not callable(function) or inspect.isclass(function):
        return False
    if inspect.isfunction(function) and function.__module__.startswith("scipy."):
        return False  # `from scipy.stats import *` brings a `fit`
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError, ValueError:
        return False
    return True


def _a(thing: object) -> str:
    return "None" if thing is None else f"a value of type {type(thing).__name__}"
