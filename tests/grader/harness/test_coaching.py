from textwrap import dedent

import pytest

from grader.contract import Mode, Status
from grader.grading.model_runs import CHECKED
from tests.grader.grading.samples import (
    LINEAR,
    PIPELINE,
    binary,
    folder,
    grade,
    hints,
    houses,
    line,
    line_table,
    spam,
)

TYPICAL = """
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("train.csv")
df.dropna(inplace=True)
df = pd.get_dummies(df, drop_first=True)
X, y = df.drop(columns="price"), df["price"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
sc = StandardScaler()
X_train = sc.fit_transform(X_train)
lr = LinearRegression()
lr.fit(X_train, y_train)
"""
READ = """
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler
df = pd.read_csv("train.csv")
X, y = df.drop(columns="y"), df["y"]
"""
ON_RAW = "model = LinearRegression().fit(df[['a', 'b']], df.y)\n"
SCALED = READ + "sc = StandardScaler()\nlr = LinearRegression().fit(sc.fit_transform(X), y)\n"


def test_the_typical_notebook_is_shown_a_fix_in_its_own_names_that_works(grader):
    result = grade(grader, houses, [TYPICAL])
    assert (result.status, result.reached_hidden) == (Status.INVALID, False)
    found = hints(result)
    assert "`lr`" in found["other_name"].title
    assert "(dropna, get_dummies, sc)" in found["preprocessing_outside"].advice
    fix = found["other_name"].fix
    assert '"median"), sc)' in fix
    assert "make_pipeline(prepare, lr)" in fix
    mended = grade(grader, houses, [TYPICAL, fix])
    assert mended.metrics["hidden"]["r2"] > 0.95
    assert "preprocessing_outside" not in hints(mended)
    assert not grade(grader, houses, [TYPICAL, fix], Mode.CHECK).report.traceback


@pytest.mark.parametrize(
    ("task", "code", "hint"),
    [
        (houses, TYPICAL + "model = lr\n", "preprocessing_outside"),
        (houses, TYPICAL + "def predict(X):\n    return lr.predict(X)\n", "preprocessing_outside"),
        (houses, LINEAR, "raw_rows"),
        (houses, LINEAR + "def fit(X, y):\n    return LinearRegression().fit(X, y)\n", "raw_rows"),
        (
            line,
            READ + "import statsmodels.api as s\nr = s.OLS(y, s.add_constant(X)).fit()\n",
            "other_name",
        ),
        (line, SCALED + "model = lr\n", "preprocessing_outside"),
        (line, READ + "df['a'] = df.a / df.a.max()\n" + ON_RAW, "preprocessing_outside"),
        (line, SCALED + "def predict(X):\n    return lr.predict(X)\n", "preprocessing_outside"),
        (
            line,
            READ + "X = (X - X.mean()) / X.std()\nmodel = LinearRegression().fit(X, y)\n",
            "preprocessing_outside",
        ),
        (line, READ + "model = LinearRegression().fit(df, y)\n", "target_as_feature"),
        (line, READ + "reg = LinearRegression().fit(X, y)\n", "other_name"),
    ],
)
def test_adding_the_fix_that_is_shown_gives_a_good_model(grader, task, code, hint):
    found = hints(grade(grader, task, code))
    assert grade(grader, task, code + found[hint].fix).metrics["hidden"]["r2"] > 0.95


def test_an_estimator_that_takes_raw_rows_needs_only_its_name(grader):
    code = READ + "reg = LinearRegression()\nreg.fit(X, y)"
    assert hints(grade(grader, line, code))["other_name"].fix == "model = reg"


def test_a_model_of_some_columns_keeps_to_those_columns(grader):
    code = READ + "model = LinearRegression().fit(df[['a']], y)\n"
    fix = hints(grade(grader, line, code))["raw_rows"].fix
    assert '(numbers, ["a"])' in fix
    assert grade(grader, line, code + fix).status is Status.SCORED


def test_text_vectorised_outside_the_model_is_mended_with_the_same_vectoriser(grader):
    code = dedent("""
        import pandas as pd
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.naive_bayes import MultinomialNB
        df = pd.read_csv("train.csv")
        cv = CountVectorizer()
        nb = MultinomialNB().fit(cv.fit_transform(df["text"]), df["y"])
    """)
    fix = hints(grade(grader, spam, code))["other_name"].fix
    assert '(cv, "text")' in fix
    assert grade(grader, spam, code + fix).metrics["hidden"]["f1"] > 0.95


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (line, SCALED + "def predict(X):\n    return lr.predict(sc.transform(X))"),
        (line, SCALED + "model = make_pipeline(sc, lr)"),
        (line, SCALED + "predict = lambda X: lr.predict(sc.transform(X))"),
        (line, READ + "df = df[(df.a - df.a.mean()) / df.a.std() < 3]\n" + ON_RAW),
        (line, READ + "df['z'] = df.a / df.a.max()\n" + ON_RAW),
        (line, SCALED + "model = LinearRegression().fit(X, y)"),
        (line, SCALED + "model = LinearRegression()"),
        (
            binary,
            READ + "df['y'] = LabelEncoder().fit_transform(df['y'])\n"
            "model = LogisticRegression().fit(df[['a', 'b']], df.y)",
        ),
    ],
)
def test_sound_preprocessing_gets_no_such_hint(grader, task, code):
    result = grade(grader, task, code)
    assert result.status is Status.SCORED
    assert "preprocessing_outside" not in hints(result)


def test_check_passes_a_robust_model_without_touching_hidden_rows(grader):
    result = grade(grader, houses, PIPELINE, Mode.CHECK)
    assert (result.status, result.reached_hidden, result.metrics) == (Status.CHECKED, False, {})
    assert result.report.train["r2"] > 0.95
    assert (result.report.public, result.report.traceback, hints(result)) == (None, "", {})


def test_check_finds_an_encoder_that_fails_on_unseen_categories(grader):
    result = grade(grader, houses, PIPELINE.replace('handle_unknown="ignore"', ""), Mode.CHECK)
    assert "handle_unknown" in hints(result)["unseen_category"].advice
    assert "never seen before" in result.report.traceback


def test_check_finds_get_dummies_failing_on_absent_categories(grader):
    code = LINEAR + dedent("""\
        import pandas as pd
        df = pd.read_csv("train.csv").fillna(0)
        model.fit(pd.get_dummies(df.drop(columns="price")), df.price)
        def predict(X):
            return model.predict(pd.get_dummies(X.fillna({"area": 0, "age": 0})))
    """)
    result = grade(grader, houses, code, Mode.CHECK)
    assert set(hints(result)) == {"absent_category", "unseen_category"}
    assert "Line 7, in predict" in result.report.traceback


def rare_gaps():
    """The one training row with a gap is not among those that the open phase predicts."""
    table = line_table(9000)
    table.loc[5, "a"] = None
    return folder('kind = "regression"\ntarget = "y"\nmetrics = ["mse"]', table)


def test_check_finds_a_column_whose_rare_gaps_are_not_filled(grader):
    code = LINEAR + dedent("""
        import pandas as pd
        train = pd.read_csv("train.csv").dropna()
        model.fit(train[["a", "b"]], train.y)
    """)
    result = grade(grader, rare_gaps, code, Mode.CHECK)
    assert list(hints(result)) == ["gaps"]
    assert "train.csv has gaps in `a`, so" in hints(result)["gaps"].advice
    assert "With rows with gaps" in result.report.traceback


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (line, LINEAR),
        (houses, PIPELINE.replace('["area", "age"])', '["age"]), ("passthrough", ["area"])')),
    ],
    ids=["no gaps at all", "none in that column"],
)
def test_check_tries_gaps_that_the_task_cannot_have_but_finds_no_fault(grader, task, code):
    report = grade(grader, task, code, Mode.CHECK).report
    assert (report.message, report.diagnoses, report.traceback) == (CHECKED, (), "")
    assert "there is nothing to fix" in report.log
    assert "contains NaN" in report.log
