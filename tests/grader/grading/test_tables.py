import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, mean_squared_error

from grader.contract import Mode, Status
from tests.grader.grading.samples import line, prepared, released, species


def as_workbook(table):
    content = io.BytesIO()
    table.to_excel(content, index=False)
    return content.getvalue()


WRITERS = {
    "matlab": lambda X, p: p.to_csv(index=False, header=False),
    "r": lambda X, p: '"","x"\n' + "".join(f'"{n + 1}",{value}\n' for n, value in p.items()),
    "pandas": lambda X, p: p.to_csv(),
    "pandas, no index": lambda X, p: p.to_csv(index=False),
    "shuffled": lambda X, p: p.sample(frac=1, random_state=0).to_csv(),
    "numbered, no header": lambda X, p: p.to_csv(header=False),
    "beside the features": lambda X, p: X.assign(guess=p).to_csv(index=False),
    "among others": lambda X, p: pd.DataFrame({"low": p - 1, "Y": p}).to_csv(index=False),
    "semicolons": lambda X, p: p.rename("prediction").to_csv(sep=";", decimal=","),
    "decimal commas": lambda X, p: p.rename("prediction").to_csv(sep=";", decimal=",", index=False),
    "title": lambda X, p: "My results\n\n" + p.rename("y").to_csv(index=False),
    "utf-16": lambda X, p: p.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "workbook": lambda X, p: as_workbook(p.rename("y")),
}


def submit(grader, task, content, mode=Mode.SCORE):
    content = content.encode() if isinstance(content, str) else content
    return grader.grade(prepared(grader, task), "predictions.csv", content, mode)


def features(grader, task):
    return pd.read_csv(io.BytesIO(prepared(grader, task).features_csv))


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_scores_the_same_however_it_was_saved(grader, writer):
    rows = features(grader, released)
    assert list(rows) == ["a", "b"]
    guesses = 3 * rows.a + 20 * rows.b
    result = submit(grader, released, WRITERS[writer](rows, guesses))
    expected = mean_squared_error(prepared(grader, released).dataset.hidden_labels, guesses)
    assert result.report.message == ""
    assert result.metrics["hidden"]["mse"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1.5\n" * 89, "89 rows of predictions, and 90"),
        ("1.5\n" * 91, "91 rows of predictions, and 90"),
        ("y\n" + "1.5\n" * 89, "89 rows of predictions, and 90"),
        ("".join(f"{n}\n" for n in range(90)), "no column of predictions"),
        ("1,5\n" * 90, "decimal commas"),
        ("1.5\n" * 89 + "NaN\n", "NaN"),
        ("1.5\n" * 89 + "big\n", "big"),
        (bytes(range(256)), "can't be read"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause_at_no_cost(grader, content, words):
    result = submit(grader, released, content)
    assert (result.status, result.reached_hidden) == (Status.INVALID, False)
    assert words in result.report.message


def test_check_gives_no_score_for_a_file(grader):
    result = submit(grader, released, "1.5\n" * 90, Mode.CHECK)
    assert (result.status, result.report.public, result.metrics) == (Status.CHECKED, None, {})


def test_a_task_that_releases_no_features_takes_no_table(grader):
    assert ".py or .ipynb" in submit(grader, line, "1.5\n" * 90).report.message


def test_probabilities_are_matched_to_classes_by_their_headers(grader):
    rows = features(grader, species)
    odds = np.exp(pd.DataFrame({"oak": 1.75 + 0 * rows.a, "elm": rows.b, "ash": rows.a}))
    table = odds.div(odds.sum(axis=1), axis=0)
    expected = log_loss(
        prepared(grader, species).dataset.hidden_labels, table[["ash", "elm", "oak"]]
    )
    result = submit(grader, species, table.to_csv(index=False))
    assert result.metrics["hidden"]["log_loss"] == pytest.approx(expected)
    assert result.metrics["hidden"]["accuracy"] > 0.85
    assert '"ash", "elm", "oak"' in submit(grader, species, "oak\n" * len(rows)).report.message


def test_predictions_may_fill_one_row(grader):
    task = prepared(grader, released)
    content = ",".join(map(str, task.dataset.hidden_labels)).encode()
    assert grader.grade(task, "row.csv", content).metrics["hidden"]["mse"] == 0
