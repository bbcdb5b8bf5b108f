"""Small tasks made straight from arrays, and scikit-learn's answer for each metric."""

import numpy as np
import pandas as pd
from sklearn import metrics

from grader.contract import Kind, Task
from grader.datasets.dataset import Dataset
from grader.scoring.scorer import Scorer


def dataset(hidden, train=None, public=None, features=None):
    """By default every third hidden row is public, and the training rows copy the hidden ones."""
    train = hidden if train is None else train
    rng = np.random.default_rng(0)
    features = rng.normal(size=(len(hidden), 2)) if features is None else features
    return Dataset(
        b"",
        pd.DataFrame(rng.normal(size=(len(train), 2)), columns=["a", "b"]),
        pd.Series(train, name="y"),
        pd.DataFrame(features, columns=["a", "b"]),
        pd.Series(hidden, name="y"),
        np.arange(len(hidden)) % 3 == 0 if public is None else np.asarray(public),
        np.arange(len(train)),
    )


def task(kind, keys, **fields):
    return Task("A task", Kind(kind), "y", tuple(keys.split()), **fields)


def scorer(kind, keys, hidden, *, train=None, public=None, reference=None, **fields):
    declared, data = task(kind, keys, **fields), dataset(hidden, train, public)
    plain = Scorer(declared, data)
    if reference is None:
        return plain
    return Scorer(declared, data, plain.read(reference, len(hidden)))


def score(scoring, hidden, train=None):
    on_train = None if train is None else scoring.read(train, len(train))
    return scoring.score(scoring.read(hidden, len(hidden)), on_train)


def _rae(y, p):
    return metrics.mean_absolute_error(y, p) / metrics.mean_absolute_error(y, [y.mean()] * len(y))


def _ranked(measure):
    def oracle(y, p, chances, x):
        if chances is None or chances.shape[1] == 2:
            return measure(y, p if chances is None else chances[:, 1])
        return measure(y, chances, multi_class="ovr")

    return oracle


def _of_labels(measure, **options):
    return lambda y, p, chances, x: measure(y, p, **options)


ORACLES = {
    "mse": _of_labels(metrics.mean_squared_error),
    "rmse": _of_labels(metrics.root_mean_squared_error),
    "mae": _of_labels(metrics.mean_absolute_error),
    "r2": _of_labels(metrics.r2_score),
    "rse": _of_labels(lambda y, p: 1 - metrics.r2_score(y, p)),
    "rae": _of_labels(_rae),
    "accuracy": _of_labels(metrics.accuracy_score),
    "precision": _of_labels(metrics.precision_score, zero_division=0),
    "recall": _of_labels(metrics.recall_score, zero_division=0),
    "f1": _of_labels(metrics.f1_score, zero_division=0),
    "f1_macro": _of_labels(metrics.f1_score, average="macro", zero_division=0),
    "f1_weighted": _of_labels(metrics.f1_score, average="weighted", zero_division=0),
    "balanced_accuracy": _of_labels(metrics.balanced_accuracy_score),
    "log_loss": lambda y, p, chances, x: metrics.log_loss(y, chances),
    "roc_auc": _ranked(metrics.roc_auc_score),
    "average_precision": _ranked(metrics.average_precision_score),
    "ari": _of_labels(metrics.adjusted_rand_score),
    "silhouette": lambda y, p, chances, x: metrics.silhouette_score(x, p),
}
