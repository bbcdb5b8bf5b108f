"""The standard models and the starter, written as submissions.

A column's name enters a script only through `ascii`, as a string on a line of its own.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from grader.authoring.proposing.choices import Choices
from grader.authoring.proposing.profile import Column, Holds
from grader.contract import Kind


@dataclass(frozen=True)
class Model:
    key: str
    label: str
    module: str  # of scikit-learn
    call: str  # may use {weights} and {clusters}


_FOREST = "(60, min_samples_leaf=2, random_state=0{weights})"
_BOOSTING = "(random_state=0{weights})"
STANDARD = {
    Kind.REGRESSION: (
        Model("linear", "Ridge regression", "linear_model", "Ridge()"),
        Model("neighbours", "Nearest neighbours", "neighbors", "KNeighborsRegressor(7)"),
        Model("forest", "Random forest", "ensemble", f"RandomForestRegressor{_FOREST}"),
        Model("boost", "Boosted trees", "ensemble", f"HistGradientBoostingRegressor{_BOOSTING}"),
    ),
    Kind.CLASSIFICATION: (
        Model(
            "linear",
            "Logistic regression",
            "linear_model",
            "LogisticRegression(max_iter=1000{weights})",
        ),
        Model("neighbours", "Nearest neighbours", "neighbors", "KNeighborsClassifier(7)"),
        Model("forest", "Random forest", "ensemble", f"RandomForestClassifier{_FOREST}"),
        Model("boost", "Boosted trees", "ensemble", f"HistGradientBoostingClassifier{_BOOSTING}"),
    ),
    Kind.CLUSTERING: (
        Model("kmeans", "k-means", "cluster", "KMeans({clusters}, n_init=10, random_state=0)"),
        Model(
            "mixture", "Gaussian mixture", "mixture", "GaussianMixture({clusters}, random_state=0)"
        ),
    ),
    Kind.ANOMALY: (
        Model("isolation", "Isolation forest", "ensemble", "IsolationForest(random_state=0)"),
        Model("local", "Local outlier factor", "neighbors", "LocalOutlierFactor(novelty=True)"),
    ),
}
_STARTERS = {
    Kind.REGRESSION: ("tree", "DecisionTreeRegressor(max_depth=1)"),
    Kind.CLASSIFICATION: ("tree", "DecisionTreeClassifier(max_depth=1{weights})"),
    Kind.CLUSTERING: ("cluster", "KMeans(12, n_init=1)"),
    Kind.ANOMALY: ("ensemble", "IsolationForest(n_estimators=1)"),
}
_CONSTANTS = {
    Kind.REGRESSION: ("dummy", "DummyRegressor()"),
    Kind.CLASSIFICATION: ("dummy", "DummyClassifier()"),
    Kind.CLUSTERING: ("cluster", "KMeans(1)"),
    Kind.ANOMALY: ("ensemble", "IsolationForest(n_estimators=1, max_samples=1)"),
}
_EVEN_HANDED = ("f1", "f1_macro", "balanced_accuracy")  # metrics that reward finding rare classes


@dataclass(frozen=True)
class _Group:
    """Columns that are prepared alike."""

    name: str
    holds: tuple[Holds, ...]
    imports: tuple[str, ...]
    tidy: str  # an expression in X[name]
    step: str


_SCALED = "make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())"
_SCALING = (
    "from sklearn.impute import SimpleImputer",
    "from sklearn.preprocessing import StandardScaler",
)
_GROUPS = (
    _Group(
        "NUMBERS",
        (Holds.NUMBERS, Holds.WHOLE_NUMBERS, Holds.TRUTHS),
        ("import numpy as np", *_SCALING),
        "X[name].astype(float).replace([np.inf, -np.inf], np.nan)",
        f"({_SCALED}, NUMBERS)",
    ),
    _Group(
        "DATES",
        (Holds.DATES,),
        ("import pandas as pd", *_SCALING),
        '(pd.to_datetime(X[name], format="ISO8601", utc=True) - pd.Timestamp(0, tz="UTC")).dt.days',
        f"({_SCALED}, DATES)",
    ),
    _Group(
        "CATEGORIES",
        (Holds.CATEGORIES,),
        ("from sklearn.preprocessing import OneHotEncoder",),
        'X[name].fillna("")',
        '(OneHotEncoder(handle_unknown="ignore", max_categories=30), CATEGORIES)',
    ),
    _Group(
        "TEXTS",
        (Holds.TEXT,),
        ("from sklearn.feature_extraction.text import TfidfVectorizer",),
        'X[name].fillna("")',
        "*((TfidfVectorizer(max_features=300), name) for name in TEXTS)",
    ),
)
_SCRIPT = '''{imports}

{lists}

def tidy(X):
    """Raw rows come in, for training and for prediction alike."""
    X = X.copy()
{tidying}    return X


def fit(X, y):
    prepare = make_column_transformer(
{steps}        sparse_threshold=0,
    )
    model = {call}{remark}
    return make_pipeline(FunctionTransformer(tidy), prepare, model).fit(X, y)
'''
_ALWAYS = (
    "from sklearn.compose import make_column_transformer",
    "from sklearn.pipeline import make_pipeline",
    "from sklearn.preprocessing import FunctionTransformer",
)


def script(
    model: Model, choices: Choices, features: Sequence[Column], classes: int, remark: str = ""
) -> str:
    used = [column for column in features if column.name != choices.split.group]
    members = {group: [c.name for c in used if c.holds in group.holds] for group in _GROUPS}
    groups = [group for group, names in members.items() if names]
    own = f"from sklearn.{model.module} import {model.call.partition('(')[0]}"
    imports = {own, *_ALWAYS, *(line for group in groups for line in group.imports)}
    weights = ', class_weight="balanced"' * (choices.metric in _EVEN_HANDED)
    return _SCRIPT.format(
        imports="\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line))),
        lists="".join(
            f"{group.name} = [\n" + "".join(f"    {name!a},\n" for name in members[group]) + "]\n"
            for group in groups
        ),
        tidying="".join(f"    for name in {g.name}:\n        X[name] = {g.tidy}\n" for g in groups),
        steps="".join(f"        {group.step},\n" for group in groups),
        call=model.call.format(weights=weights, clusters=classes),
        remark=remark,
    )


def starters(choices: Choices, features: Sequence[Column]) -> list[str]:
    """One with a weak model, and one that predicts a constant."""
    return [
        script(Model("starter", "Starter", *models[choices.kind]), choices, features, 0, remark)
        for models, remark in (
            (_STARTERS, "  # a weak model: improve on it"),
            (_CONSTANTS, "  # it predicts a constant: put a real model here"),
        )
    ]


def notebook(starter_code: str) -> str:
    cells = [
        ("markdown", "Keep `train.csv` beside this notebook, and submit the notebook itself."),
        ("code", 'import pandas as pd\n\ntrain = pd.read_csv("train.csv")\ntrain.head()'),
        ("code", 'train.describe(include="all").T'),
        ("markdown", "The grader calls `fit`, and scores what it returns on hidden rows."),
        ("code", starter_code.rstrip()),
    ]
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    written = [
        {"id": f"cell-{n}", "cell_type": kind, "metadata": {}, "source": text}
        | (unrun if kind == "code" else {})
        for n, (kind, text) in enumerate(cells)
    ]
    head = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps({"cells": written, **head}, indent=1) + "\n"
