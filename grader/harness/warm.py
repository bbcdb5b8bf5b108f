"""Warm the parent, so that a fork finds its libraries imported and their caches filled."""

import contextlib
import importlib
import io
import os
import warnings
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Kind
from grader.harness import functions, generators, models, plots, predicting, wire  # noqa: F401
from grader.harness.orders import LIBRARIES_VARIABLE

_SKLEARN = (
    *("cluster", "compose", "decomposition", "discriminant_analysis", "dummy", "ensemble"),
    *("feature_extraction.text", "feature_selection", "impute", "linear_model", "metrics"),
    *("mixture", "model_selection", "naive_bayes", "neighbors", "neural_network", "pipeline"),
    *("preprocessing", "svm", "tree"),
    # Without these, `from sklearn.model_selection import *` raises.
    *("experimental.enable_halving_search_cv", "experimental.enable_iterative_imputer"),
)


def bare() -> None:
    """For tasks that forbid libraries: only what the harness itself needs is in memory."""
    _table().describe()


def plots_only() -> None:
    bare()
    plots.install()
    _plot()


def full() -> None:
    plots.install()
    extra = os.environ.pop(LIBRARIES_VARIABLE, "").split()
    for name in (*(f"sklearn.{module}" for module in _SKLEARN), "seaborn", *extra):
        importlib.import_module(name)
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        _fit_one_of_each(_table())
        _plot()
        for _ in range(3):  # the interpreter rewrites code as it warms, which a fork would copy
            rehearse()


def rehearse() -> None:
    """The commonest run, on a toy table. A waiting fork does it to take its page faults early."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table = _table()
    features = table.drop(columns=["kind", "note", "y"])
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(features, table["y"])
    wire.dumps(predicting.ask(model, features, Kind.CLASSIFICATION, probabilities=False))


def _table() -> pd.DataFrame:
    rows = (f"{n % 7},{n * n % 11 / 4},k{n % 3},some words w{n % 5},{n % 2}" for n in range(24))
    return pd.read_csv(io.StringIO("\n".join(["a,b,kind,note,y", *rows])))


def _fit_one_of_each(table: pd.DataFrame) -> None:
    from sklearn import cluster, compose, ensemble, impute, linear_model, metrics, preprocessing
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import GridSearchCV, train_test_split
    from sklearn.pipeline import make_pipeline

    prepare = compose.make_column_transformer(
        (impute.SimpleImputer(strategy="median"), ["a", "b"]),
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), ["kind"]),
        (TfidfVectorizer(), "note"),
        sparse_threshold=0,
    )
    estimators: list[Any] = [
        linear_model.LinearRegression(),
        GridSearchCV(linear_model.Ridge(), {"alpha": [1]}, cv=2),
        ensemble.RandomForestRegressor(2),
        ensemble.HistGradientBoostingClassifier(max_iter=2),
        cluster.KMeans(2),
    ]
    train, test = train_test_split(table, stratify=table["y"], random_state=0)
    for estimator in estimators:
        model = make_pipeline(prepare, estimator).fit(train, train["y"])
        metrics.mean_squared_error(test["y"], model.predict(test))
    print(model, pd.get_dummies(table).describe(), np.eye(2), table.dropna().to_csv())


def _plot() -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.scatter([1, 2], [1, 2])
    axes.set_title("warm")
    plots.render(figure)
    pyplot.close(figure)
