"""Small tasks and submissions that the harness's and the grader's tests share."""

import json
from dataclasses import asdict
from functools import cache
from textwrap import dedent

import numpy as np
import pandas as pd

from grader.authoring.tasks import parse_task
from grader.contract import Mode

PIPELINE = """
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
prepare = make_column_transformer(
    (SimpleImputer(), ["area", "age"]), (OneHotEncoder(handle_unknown="ignore"), ["town"])
)
model = make_pipeline(prepare, LinearRegression())
"""
LINEAR = "from sklearn.linear_model import LinearRegression\nmodel = LinearRegression()\n"
LOGISTIC = "from sklearn.linear_model import LogisticRegression\nmodel = LogisticRegression()\n"
WORDS = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
model = make_pipeline(CountVectorizer(), MultinomialNB())
"""
KMEANS = "from sklearn.cluster import KMeans\nmodel = KMeans(3, n_init=3)\n"
FOREST = "from sklearn.ensemble import IsolationForest\nmodel = IsolationForest(n_estimators=30)\n"


def folder(manifest, table=None, **files):
    contents = {f"{name}.py": dedent(text).encode() for name, text in files.items()}
    if table is not None:
        manifest = 'data = "data.csv"\n' + dedent(manifest)
        contents["data.csv"] = table.to_csv(index=False).encode()
    return parse_task("task", {"task.toml": f'title = "T"\n{manifest}'.encode(), **contents})


def line_table(rows=300):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"a": rng.normal(50, 10, rows), "b": rng.normal(0, 1, rows)}).round(4)
    return table.assign(y=(3 * table.a + 20 * table.b + rng.normal(0, 2, rows)).round(4))


def line(extra="", metrics=("mse", "r2"), reference=LINEAR):
    manifest = f'kind = "regression"\ntarget = "y"\nmetrics = {json.dumps(metrics)}\n{extra}'
    return folder(manifest, line_table(), reference=reference)


def hasty():
    return line("[limits]\nseconds = 1\nmemory_mb = 128")


def released():
    return line("predictions_file = true")


def houses():
    rng = np.random.default_rng(2)
    table = pd.DataFrame(
        {
            "area": rng.uniform(40, 200, 400).round(1),
            "age": rng.integers(0, 80, 400).astype(float),
            "town": rng.choice(["north", "south", "west"], 400),
        }
    )
    table["price"] = (
        2 * table.area - table.age + 50 * (table.town == "west") + rng.normal(0, 5, 400)
    )
    table.loc[::17, "age"] = np.nan
    manifest = 'kind = "regression"\ntarget = "price"\nmetrics = ["mse", "r2"]'
    return folder(manifest, table, reference=PIPELINE)


def blobs(names):
    rng = np.random.default_rng(3)
    group = np.arange(450) % len(names)
    points = rng.normal(0, 1, (450, 2)) + np.array([[0, 0], [3.5, 0], [0, 3.5]])[group]
    return pd.DataFrame(points, columns=["a", "b"]).round(4).assign(y=np.array(names)[group])


def binary():
    manifest = 'kind = "classification"\ntarget = "y"\nmetrics = ["f1", "accuracy"]\npositive = 1'
    return folder(manifest, blobs([0, 1]), reference=LOGISTIC)


def species():
    manifest = """
        kind = "classification"
        target = "y"
        metrics = ["log_loss", "accuracy"]
        predictions_file = true
    """
    return folder(manifest, blobs(["oak", "ash", "elm"]), reference=LOGISTIC)


def spam():
    rng = np.random.default_rng(4)
    words = {"spam": ["win", "free", "cash", "now", "you"], "ham": ["lunch", "notes", "now", "you"]}
    labels = rng.choice(["spam", "ham"], 400)
    table = pd.DataFrame({"text": [" ".join(rng.choice(words[y], 6)) for y in labels], "y": labels})
    manifest = 'kind = "classification"\ntarget = "y"\nmetrics = ["f1"]\npositive = "spam"'
    return folder(manifest, table, reference=WORDS)


def segments():
    manifest = 'kind = "clustering"\ntarget = "y"\nmetrics = ["ari", "silhouette"]'
    return folder(manifest, blobs([0, 1, 2]), reference=KMEANS)


def faults():
    rng = np.random.default_rng(5)
    faulty = np.arange(900) % 15 == 0
    points = rng.normal(0, 1, (900, 3))
    points[faulty] *= 7 / np.linalg.norm(points[faulty], axis=1, keepdims=True)
    table = pd.DataFrame(points, columns=["a", "b", "c"]).assign(y=faulty.astype(int))
    manifest = 'kind = "anomaly"\ntarget = "y"\nmetrics = ["average_precision"]'
    return folder(manifest, table, reference=FOREST)


def series():
    manifest = 'kind = "regression"\ntarget = "y"\nmetrics = ["mse"]\n[split]\ntime = "t"'
    table = line_table().assign(t=np.arange(300)).sample(frac=1, random_state=0)
    return folder(manifest, table, reference=LINEAR)


@cache
def prepared(grader, task):
    return grader.prepare(task(), seed=7)


def grade(grader, task, code, mode=Mode.SCORE):
    """Grade a script, or a notebook if `code` is a list of cells."""
    if isinstance(code, list):
        return grader.grade(prepared(grader, task), "work.ipynb", notebook(code), mode)
    return grader.grade(prepared(grader, task), "work.py", dedent(code).encode(), mode)


def notebook(cells):
    """Each cell is its code, or its code and its execution count. A heading comes first."""
    made = [{"cell_type": "markdown", "metadata": {}, "source": ["# Work"]}]
    for cell in cells:
        text, count = cell if isinstance(cell, tuple) else (cell, None)
        source = dedent(text).strip("\n").splitlines(keepends=True)
        made.append({"cell_type": "code", "execution_count": count, "source": source})
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()


def hints(result):
    return {hint.code: hint for hint in result.report.diagnoses}


def shown(result):
    return json.dumps(asdict(result.report))
