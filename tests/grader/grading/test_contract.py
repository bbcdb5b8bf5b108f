import io

import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, mean_squared_error, r2_score

from grader.contract import Mode, Status
from tests.grader.grading import samples
from tests.grader.grading.samples import LINEAR, LOGISTIC, binary, grade, hints, line, prepared

READ = 'import numpy as np, pandas as pd\ndf = pd.read_csv("train.csv")\n'
FITTED = READ + 'fitted = model.fit(df.drop(columns="y"), df.y)\n'
FORMS = {
    "fit": [LINEAR, "def fit(X, y):\n    return LinearRegression().fit(X, y)\ndel model"],
    "predict": [LINEAR, FITTED, "del model\ndef predict(X):\n    return fitted.predict(X)"],
    "unfitted": [LINEAR],
    "fitted": [LINEAR, FITTED],
}


def fitted_here(estimator, task):
    train = pd.read_csv(io.BytesIO(task.train_csv))
    return estimator.fit(train.drop(columns="y"), train.y)


@pytest.mark.parametrize("as_notebook", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_scores_as_scikit_learn_does(grader, form, as_notebook):
    task = prepared(grader, line)
    result = grade(grader, line, FORMS[form] if as_notebook else "\n".join(FORMS[form]))
    data = task.dataset
    guesses = fitted_here(LinearRegression(), task).predict(data.hidden_features)
    for rows, mask in (("public", data.public), ("private", ~data.public), ("hidden", slice(None))):
        pair = data.hidden_labels[mask], guesses[mask]
        expected = {"mse": mean_squared_error(*pair), "r2": r2_score(*pair)}
        assert result.metrics[rows] == pytest.approx(expected)
    assert (result.status, result.reached_hidden, result.private.mark) == (Status.SCORED, True, 1)
    assert (result.data_hash, result.libraries["pandas"]) == (task.data_hash, pd.__version__)


def test_fit_comes_before_predict_and_predict_before_model(grader):
    predict = "def predict(X):\n    return [0] * len(X)\n"
    assert grade(grader, line, LINEAR + predict).private.mark == 0
    fit = "def fit(X, y):\n    return model.fit(X, y)\n"
    assert grade(grader, line, LINEAR + predict + fit).private.mark == 1


def test_a_helper_or_a_value_that_shares_a_forms_name_is_passed_over(grader):
    code = LINEAR + FITTED + "fit = fitted\ndef predict(X, w, b):\n    return X @ w + b"
    assert grade(grader, line, code).private.mark == 1


def test_a_fitted_model_is_not_fitted_again(grader):
    code = LINEAR + READ + 'model.fit(df.drop(columns="y"), -df.y)'
    assert grade(grader, line, code).metrics["hidden"]["r2"] < 0


@pytest.mark.parametrize(("call", "mean"), [("", "1"), ("model.fit(None, [5])", "5")])
def test_a_students_own_class_is_fitted_only_if_they_did_not(grader, call, mean):
    code = (
        "class Mine:\n"
        "    def fit(self, X, y):\n        self.c = 5 if X is None else 1\n"
        "    def predict(self, X):\n        print(self.c)\n        return [self.c] * len(X)\n"
        f"model = Mine()\n{call}"
    )
    assert grade(grader, line, code).report.log.strip() == mean


def test_fit_gets_what_read_csv_gives_and_hidden_rows_have_the_same_dtypes(grader):
    code = (
        READ
        + samples.PIPELINE
        + (
            "class Checked:\n"
            "    def predict(self, X):\n"
            "        assert X.dtypes.equals(df.dtypes.drop('price'))\n"
            "        assert X.index.equals(pd.RangeIndex(len(X)))\n"
            "        return model.predict(X)\n"
            "def fit(X, y):\n"
            "    pd.testing.assert_frame_equal(X, df.drop(columns='price'))\n"
            "    pd.testing.assert_series_equal(y, df.price)\n"
            "    model.fit(X, y)\n"
            "    return Checked()"
        )
    )
    assert grade(grader, samples.houses, code).status is Status.SCORED


@pytest.mark.parametrize(
    "shape",
    [
        "list(p)",
        "pd.Series(p)",
        "pd.DataFrame(p)",
        "p[:, None]",
        "p * 1.0",
        "p == 1",
        "pd.array(p)",
        "pd.Categorical(p)",
    ],
)
def test_predictions_may_take_any_usual_shape(grader, shape):
    code = LOGISTIC + FITTED + f"def predict(X):\n    p = model.predict(X)\n    return {shape}"
    assert grade(grader, binary, code).metrics == grade(grader, binary, LOGISTIC).metrics


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1", "Nothing was found"),
        ("model = 3", "of type int"),
        ("from sklearn.svm import SVR\nmodel = SVR", "model = SVR()"),
        ("def fit(X, y):\n    pass", "returned None"),
        ("def fit(X):\n    pass", "fit(X, y)"),
        ("def predict(X):\n    pass", "returned None"),
        ("def predict(X):\n    return (1 for _ in X)", "generator"),
        ("def predict(X):\n    return [1, 2, 3]", "3"),
        ("def predict(X):\n    return X.a * float('nan')", "NaN"),
        ("def predict(X):\n    return X.a.sort_values()", "another order"),
    ],
)
def test_code_that_leaves_nothing_usable_is_invalid_at_no_cost(grader, code, words):
    result = grade(grader, line, code)
    assert (result.status, result.reached_hidden, result.private) == (Status.INVALID, False, None)
    assert words in result.report.message


def test_unseeded_randomness_gives_the_same_score_every_time(grader):
    code = """
        import random, numpy as np
        from sklearn.ensemble import RandomForestRegressor
        def predict(X):
            random.seed()
            noise = np.random.default_rng().normal() + np.random.RandomState().rand()
            noise += np.random.rand() + random.random() + random.Random().random() + hash("a") % 7
            return RandomForestRegressor(2).fit(X, X.a).predict(X) + noise
    """
    first, second = grade(grader, line, code), grade(grader, line, code)
    assert first.status is Status.SCORED
    assert first.metrics == second.metrics


def test_a_guarded_run_stops_a_model_no_better_than_the_baseline(grader):
    constant = "def predict(X):\n    return [150] * len(X)"
    stopped = grade(grader, line, constant, Mode.GUARDED)
    assert (stopped.status, stopped.reached_hidden) == (Status.INVALID, False)
    assert hints(stopped)
    assert grade(grader, line, constant).private.mark == 0
    assert grade(grader, line, LINEAR, Mode.GUARDED).private.mark == 1


def test_probabilities_follow_the_models_classes(grader):
    task = prepared(grader, samples.species)
    table = fitted_here(LogisticRegression(), task).predict_proba(task.dataset.hidden_features)
    expected = pytest.approx(log_loss(task.dataset.hidden_labels, table))
    assert grade(grader, samples.species, LOGISTIC).metrics["hidden"]["log_loss"] == expected
    functions = (
        LOGISTIC
        + FITTED
        + (
            "predict = model.predict\n"
            "def predict_proba(X):\n"
            "    return pd.DataFrame(model.predict_proba(X), columns=model.classes_).iloc[:, ::-1]"
        )
    )
    assert grade(grader, samples.species, functions).metrics["hidden"]["log_loss"] == expected


def test_a_model_without_probabilities_is_told_that_they_are_needed(grader):
    result = grade(grader, samples.species, "from sklearn.svm import SVC\nmodel = SVC()")
    assert (result.status, result.reached_hidden) == (Status.INVALID, False)
    assert "predict_proba" in result.report.message


def test_a_vectoriser_is_given_the_only_column(grader):
    assert grade(grader, samples.spam, samples.WORDS).metrics["hidden"]["f1"] > 0.95


@pytest.mark.parametrize(
    "code",
    [
        samples.KMEANS,
        "from sklearn.cluster import AgglomerativeClustering as A\nmodel = A(3)",
        samples.KMEANS + "def fit_predict(X):\n    return model.fit_predict(X)",
        samples.KMEANS
        + READ
        + "def fit(X, y):\n    assert y is None and 'y' not in df\n    return model.fit(X)",
    ],
)
def test_clustering_takes_predict_or_fit_predict_and_never_sees_the_target(grader, code):
    assert grade(grader, samples.segments, code).metrics["hidden"]["ari"] > 0.6


@pytest.mark.parametrize(
    "code",
    [
        samples.FOREST,
        "from sklearn.neighbors import LocalOutlierFactor as L\nmodel = L(40)",
        "from sklearn.neighbors import LocalOutlierFactor as L\nmodel = L(80, novelty=True)",
        "from sklearn.mixture import GaussianMixture\nmodel = GaussianMixture()",
        samples.FOREST + "from sklearn.pipeline import make_pipeline\nmodel = make_pipeline(model)",
        samples.FOREST + "class Mine(IsolationForest):\n    pass\nmodel = Mine(n_estimators=30)",
        samples.FOREST + READ + "model.fit(df)\ndef predict(X):\n    return model.predict(X)",
        "def predict(X):\n    return (X ** 2).sum(axis=1)",
    ],
)
def test_anomaly_scores_rise_with_abnormality_whoever_made_them(grader, code):
    assert grade(grader, samples.faults, code).metrics["hidden"]["average_precision"] > 0.5


def test_a_forecaster_is_not_stopped_for_its_training_rows(grader):
    code = "def predict(X):\n    return (3 * X.a + 20 * X.b) * (X.t >= 210)"
    assert grade(grader, samples.series, code, Mode.GUARDED).private.mark == 1


def test_a_time_split_arrives_in_order(grader):
    code = """
        def predict(X):
            assert (X.t.diff().dropna() == 1).all()
            return 3 * X.a + 20 * X.b
    """
    assert grade(grader, samples.series, code).private.mark == 1
