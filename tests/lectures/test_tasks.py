"""The course's model tasks and function exercises, marked by the real grader."""

import io
import runpy
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.vq import kmeans2, vq
from sklearn import datasets, metrics
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import add_dummy_feature
from sklearn.tree import DecisionTreeClassifier

from grader.authoring.tasks import load_task
from grader.contract import Kind, Mode, Status
from tests.grader import conftest

grader = conftest.grader

COURSE = Path(__file__).parents[2] / "courseware" / "lectures"
FOLDERS = {path.name: load_task(path) for path in sorted((COURSE / "tasks").iterdir())}
EXERCISES = [slug for slug, folder in FOLDERS.items() if folder.task.kind is Kind.FUNCTION]
MODELS = [slug for slug in FOLDERS if slug not in EXERCISES]
SIMULATED = [slug for slug in MODELS if FOLDERS[slug].task.generate]


def slow(value):
    return pytest.param(value, marks=pytest.mark.slow)


SEEDS = [0, *map(slow, range(1, 5))]


@cache
def run(slug, file):
    return runpy.run_path(str(COURSE / "tasks" / slug / file))


def generated(slug, seed):
    return run(slug, FOLDERS[slug].task.generate)["generate"](np.random.default_rng(seed))


def prompt(slug):
    return FOLDERS[slug].files["prompt.md"].decode()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("slug", FOLDERS)
def test_the_audit_is_clean_and_marks_rise_from_starter_to_weak_to_reference(grader, slug, seed):
    prepared = grader.prepare(FOLDERS[slug], seed)
    assert prepared.findings == ()

    # Guarded, as on the site: a model that can't beat the baseline on its own rows isn't scored.
    mode = Mode.GUARDED if slug in MODELS else Mode.SCORE
    results = [
        grader.grade(prepared, name, FOLDERS[slug].files[name], mode)
        for name in ("starter.py", "weak.py", "reference.py")
    ]
    for result in results:
        assert result.status is Status.SCORED, result.report
    for standings in ([r.report.public for r in results], [r.private for r in results]):
        starter, weak, reference = (standing.mark for standing in standings)
        assert starter < weak < reference == 1
    for key in prepared.task.metrics if slug == "customer-segments" else ():
        assert results[0].metrics["hidden"][key] < results[2].metrics["hidden"][key]
    assert results[0].private.mark < 0.5
    assert results[2].report.diagnoses == ()
    assert results[2].report.log == ""


@pytest.mark.parametrize("slug", ["car-co2", *(slow(slug) for slug in MODELS if slug != "car-co2")])
def test_check_finds_no_fault_in_a_reference(grader, slug):
    prepared = grader.prepare(FOLDERS[slug], 0)
    report = grader.grade(prepared, "a.py", FOLDERS[slug].files["reference.py"], Mode.CHECK).report
    assert (report.status, report.diagnoses, report.traceback) == (Status.CHECKED, (), "")


@pytest.mark.parametrize("slug", FOLDERS)
def test_each_task_has_a_lab_and_real_data_earns_no_marks(slug):
    lab = tomllib.loads((COURSE / "assessments" / f"{slug}-lab.toml").read_text())
    assert lab["items"] == [{"task": slug, "points": 10}]
    assert lab["published"]
    assert lab["purpose"] == ("homework" if FOLDERS[slug].task.generate else "practice")


@pytest.mark.parametrize("slug", SIMULATED)
def test_a_prompt_names_every_column_and_says_that_the_data_is_simulated(slug):
    task = FOLDERS[slug].task
    hidden = {task.target} if task.kind in (Kind.CLUSTERING, Kind.ANOMALY) else set()
    shown = set(generated(slug, 0)) - hidden
    assert {column for column in shown if f"`{column}`" not in prompt(slug)} == set()
    assert "The data is simulated" in prompt(slug)


@pytest.mark.parametrize("slug", SIMULATED)
def test_the_seed_alone_decides_the_data(slug):
    first = generated(slug, 1)
    pd.testing.assert_frame_equal(first, generated(slug, 1))
    assert len(first.merge(generated(slug, 2))) < 0.01 * len(first)


@pytest.mark.parametrize(
    ("slug", "load"), [("flowers", datasets.load_iris), ("digits", datasets.load_digits)]
)
def test_real_data_matches_its_source_and_keeps_its_licence(slug, load):
    folder, source = FOLDERS[slug], load(as_frame=True)
    expected = source.data.assign(label=source.target_names[source.target]).drop_duplicates()
    shipped = pd.read_csv(io.BytesIO(folder.files[folder.task.data]))
    assert shipped.to_numpy().tolist() == expected.to_numpy().tolist()
    assert "CC BY 4.0" in prompt(slug)


def test_credit_approval_marks_a_file_laid_out_as_its_prompt_shows(grader):
    prepared = grader.prepare(FOLDERS["credit-approval"], 0)
    train = pd.read_csv(io.BytesIO(prepared.train_csv))
    released = pd.read_csv(io.BytesIO(prepared.features_csv))
    fit = run("credit-approval", "reference.py")["fit"]
    model = fit(train.drop(columns="outcome"), train["outcome"])
    table = pd.DataFrame(model.predict_proba(released), columns=model.classes_)
    table.insert(0, "prediction", model.predict(released))
    content = table.to_csv(index=False)

    assert content.splitlines()[0] in prompt("credit-approval")
    assert grader.grade(prepared, "predictions.csv", content.encode()).private.mark == 1


ONE_STEP = b"""
import pandas as pd
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression
train = pd.read_csv("train.csv")
before = train[["capacitor_v", "source_v"]].iloc[:-1]
a, b = LinearRegression(fit_intercept=False).fit(before, train["capacitor_v"].iloc[1:]).coef_

def predict(X):
    return lfilter([0, b], [1, -a], X["source_v"])
"""


@pytest.mark.parametrize("seed", [101, *SEEDS[1:]])
def test_rc_circuit_marks_down_a_biased_fit_and_does_not_say_that_a_line_overfits(grader, seed):
    prepared = grader.prepare(FOLDERS["rc-circuit"], seed)
    assert 0.3 < grader.grade(prepared, "a.py", ONE_STEP).private.mark < 0.8
    starter = grader.grade(prepared, "a.py", FOLDERS["rc-circuit"].files["starter.py"])
    assert "overfitting" not in [found.code for found in starter.report.diagnoses]


def tree_impurity(x, labels):
    """The weighted impurity of the leaves of scikit-learn's best single split."""
    stump = DecisionTreeClassifier(max_depth=1).fit(x[:, None], labels)
    return stump.tree_.impurity[stump.apply(x[:, None])].mean()


def linear_fit(X, y):
    line = LinearRegression().fit(X, y)
    return [line.intercept_, *line.coef_]


INDEPENDENT = {
    "mse": metrics.mean_squared_error,
    # Doubled because scikit-learn refuses one row. Repeating every row leaves R² as it is.
    "r2": lambda y, y_hat: metrics.r2_score(np.tile(y, 2), np.tile(y_hat, 2)),
    "precision": lambda y, y_hat: metrics.precision_score(y, y_hat, zero_division=0),
    "recall": lambda y, y_hat: metrics.recall_score(y, y_hat, zero_division=0),
    "f1": lambda y, y_hat: metrics.f1_score(y, y_hat, zero_division=0),
    "gini": lambda labels: np.mean(labels[:, None] != labels) if len(labels) else 0,
    "split_gini": lambda x, labels, threshold: tree_impurity(x <= threshold, labels),
    "lowest_gini": tree_impurity,
    "design_matrix": add_dummy_feature,
    "least_squares": linear_fit,
    "residuals": lambda X, y, theta: y - theta[0] - np.sum(X * theta[1:], axis=1),
    "assign": lambda points, centres: vq(points, centres)[0],
    "step": lambda points, centres: kmeans2(points, centres.copy(), iter=1, minit="matrix")[0],
    "wcss": lambda points, centres: np.sum(vq(points, centres)[1] ** 2),
}


@pytest.mark.filterwarnings("ignore:One of the clusters is empty", "ignore:The number of unique")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("slug", "name"), [(slug, name) for slug in EXERCISES for name in FOLDERS[slug].task.functions]
)
def test_a_reference_function_agrees_with_an_independent_one(slug, name, seed):
    cases = generated(slug, seed)[name]
    assert len(cases) >= 23
    assert f"`{name}(" in prompt(slug)
    for case in cases:
        ours, theirs = run(slug, "reference.py")[name](*case), INDEPENDENT[name](*case)
        assert np.shape(ours) == np.shape(theirs)
        np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-10)
