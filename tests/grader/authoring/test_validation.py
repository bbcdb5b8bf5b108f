import argparse
import json

import pytest

from grader.authoring.validation import validate
from grader.commands import validate as command
from tests.grader.authoring.courses import QUESTIONS, generator, statement, write_course

SUM, EXTRA = f"{QUESTIONS}/sum.py", f"{QUESTIONS}/extra.toml"
NO_FIGURES = {
    f"{QUESTIONS}/worst_class.py": generator().replace("precision-recall", "confusion-matrix")
}


def call(*arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args(list(map(str, arguments))))


def test_the_manuals_course_passes(tmp_path, grader):
    verdict = validate(write_course(tmp_path), seeds=6, grader=grader)
    assert (verdict.questions, verdict.generators, verdict.tasks) == (13, 2, 0)
    assert verdict.errors == verdict.warnings == ()


@pytest.mark.parametrize(
    ("keys", "before", "message"),
    [
        ("", "import os; a += int.from_bytes(os.urandom(4))", "two different variants"),
        ("", "a, b = a % 2, b % 2", "only 4 distinct variants"),
        ("", "if a > 5: return None", "because generate returned None"),
        ('"mistakes": [("the sum", a + b)]', "pass", '"the sum" can\'t be told from'),
        ('"prompt": "What is it?"', "pass", "but has another key"),
        ('"explanation": f"{[np.float64(a)]}"', "import numpy as np", 'shows "np.float64("'),
        ('"explanation": f"It is {c}."', "c = float('nan')", 'shows "nan"'),
        ('"explanation": f"It is {0.1 + 0.2}."', "pass", 'shows "0.30000000000000004"'),
        ('"explanation": "It is {a}."', "pass", "missing an f"),
        (r'"explanation": "a \times b"', "pass", "lost its backslash"),
        (r'"explanation": r"\(a"', "pass", r"needs its \)"),
        (r'"explanation": r"\(\frac{a}{b\)"', "pass", "braces don't pair up"),
        (r'"explanation": r"\(5% + 1\)"', "pass", "% hides the rest"),
        (r'"explanation": r"$\frac12$"', "pass", "outside maths"),
        ('"explanation": "![](images/tree.png)"', "pass", "needs alternative text"),
    ],
)
def test_a_degenerate_generator_gets_one_error_in_its_file(tmp_path, grader, keys, before, message):
    root = write_course(tmp_path, {SUM: generator(keys, before)})
    (error,) = validate(root, only="sum.py", seeds=40, grader=grader).errors
    assert error.file == SUM
    assert error.place
    assert message in error.message


def test_a_graded_question_may_not_have_a_twin_in_practice(tmp_path):
    twins = statement("a", prompt="Same") + statement("b", "use = 'graded'", prompt="Same")
    (error,) = validate(write_course(tmp_path, {EXTRA: twins}), only="extra").errors
    assert str(error) == f"{EXTRA}: question b: it asks the same as a"


def test_only_leaves_other_files_faults_out(tmp_path):
    root = write_course(tmp_path, {SUM: "?", EXTRA: statement("a")})
    verdict = validate(root, only="extra")
    assert (verdict.questions, verdict.errors) == (1, ())
    assert [error.file for error in validate(root, only="sum").errors] == [SUM]
    assert "no path contains" in validate(root, only="nowhere").errors[0].message


def model(name):
    return f"from sklearn import dummy, linear_model\nmodel = {name}\n"


TASK = {
    "task.toml": """title = "A"
kind = "regression"
target = "y"
generate = "data.py"
metrics = ["mse"]
""",
    "data.py": """import pandas as pd
def generate(rng):
    a, b, noise = rng.normal(size=(3, 900))
    return pd.DataFrame({"a": a, "b": b, "y": a + b + 0.5 * noise})
""",
    "prompt.md": "Predict y.",
    "reference.py": model("linear_model.LinearRegression()"),
    "weak.py": model("linear_model.Ridge(alpha=1000)"),
    "starter.py": model("dummy.DummyRegressor()"),
}


@pytest.mark.parametrize(
    ("changes", "faulty"),
    [
        ({}, []),
        ({"reference.py": "1 / 0"}, ["reference.py"]),
        ({"data.py": "1 / 0", "prompt.md": None}, ["data.py", "prompt.md"]),
        ({"starter.py": "1 / 0", "weak.py": TASK["reference.py"]}, ["starter.py", "weak.py"]),
    ],
)
def test_a_tasks_solutions_must_run_and_come_out_in_order(tmp_path, grader, changes, faulty):
    files = {f"tasks/a/{name}": text for name, text in (TASK | changes).items()}
    verdict = validate(write_course(tmp_path, files), only="tasks/", grader=grader)
    assert verdict.tasks == 1
    assert [error.file for error in verdict.errors] == [f"tasks/a/{name}" for name in faulty]


def test_the_command_reports_faults_of_reading_and_of_running_together(tmp_path, capsys):
    changes = {SUM: generator(before="print(a); a / 0"), EXTRA: statement("a", "x = 1")}
    assert call(write_course(tmp_path, NO_FIGURES | changes), "--json", "--seeds", 5) == 1
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert list(report) == ["questions", "generators", "tasks", "errors", "warnings"]
    places = [(error["file"], error["place"]) for error in report["errors"]]
    assert places == [(EXTRA, "question a, x"), (SUM, "line 6, seed 0")]
    assert "ZeroDivisionError" in printed.err


def test_the_command_passes_a_sound_course_without_a_sandbox(tmp_path, capsys):
    assert call(write_course(tmp_path, NO_FIGURES), "--unconfined", "--seeds", 5) == 0
    assert "Questions: 13 (generators: 2). Tasks: 0. Errors: 0." in capsys.readouterr().out


def test_the_command_names_a_folder_that_is_no_course(tmp_path, capsys):
    assert call(tmp_path / "gone") == 1
    assert "course.toml: there is no such file" in capsys.readouterr().err


def test_show_prints_variants_with_their_keys_and_mistakes(tmp_path, capsys):
    assert call(write_course(tmp_path), "--show", "precision-from-counts") == 0
    printed = capsys.readouterr().out
    assert printed.count("Key: 0.") == printed.count("Mistake, recall for precision: 0.") == 3
    assert call(tmp_path, "--show", "gone") == 1
