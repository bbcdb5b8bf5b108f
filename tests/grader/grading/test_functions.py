import contextlib
import time
from textwrap import dedent

import pytest

from grader.contract import AuthorError, Mode, Status
from grader.grading import Prepared, rescore, restricted
from grader.grading.cases import agree
from grader.sandbox import Sandbox
from tests.grader.grading.samples import folder, grade, hints, prepared, shown

MANIFEST = """
kind = "function"
functions = ["mse", "top", "centre"]
generate = "cases.py"
forbid = ["sklearn", "statistics"]
[limits]
seconds = 1.5
"""
CASES = """
import numpy as np
def generate(rng):
    sizes = [2, 2, 2, *range(3, 13)]
    return {
        "mse": [(np.array([1.0, 3.0]), np.zeros(2))] * 3
        + [(rng.normal(size=n), rng.normal(size=n)) for n in sizes[3:]],
        "top": [([f"w{rng.integers(10**6)}" for _ in range(n)],) for n in sizes],
        "centre": [(rng.normal(size=(n, 2)), rng.integers(1, 4)) for n in sizes],
    }
"""
REFERENCE = """
from sklearn.metrics import mean_squared_error as mse
def top(words):
    return max(words)
def centre(points, times):
    return points.mean(axis=0) * times
"""
RIGHT = """
def mse(y, y_hat):
    return sum((a - b) ** 2 for a, b in zip(y, y_hat)) / len(y)
def top(words):
    return sorted(words)[-1]
def centre(points, times):
    return tuple(times * column.sum() / len(points) for column in points.T)
"""


def exercise(reference=REFERENCE, cases=CASES):
    return folder(MANIFEST, cases=cases, reference=reference)


def outcomes(result):
    return {outcome.name: outcome.passed for outcome in result.report.functions}


@pytest.mark.parametrize("code", ["print('once')" + RIGHT, ["print('once')", RIGHT]])
def test_right_functions_earn_exactly_full_marks(grader, code):
    result = grade(grader, exercise, code)
    assert (result.status, result.report.public.mark, result.private.mark) == (Status.SCORED, 1, 1)
    assert result.report.log == "once\n"


def test_a_wrong_example_shows_what_was_expected_and_what_came(grader):
    result = grade(grader, exercise, RIGHT.replace(" / len(y)", ""))
    assert result.private.mark == pytest.approx(2 / 3)
    expected = "mse(np.array([1.0, 3.0]), np.array([0.0, 0.0])): expected 5.0, got 10.0."
    assert expected in result.report.functions[0].message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "limit of 0.5 seconds"),
        ("return max(words) if len(words) < 3 else any(iter(int, 1))", "limit of 0.5 seconds"),
        ("import os; os._exit(3)", "exited"),
        ("return words[99]", "line 9. IndexError"),
        (
            "return max(words) if len(words) < 3 else print('SECRET') or {}['SECRET']",
            "at line 9",
        ),
        ("return max(words) if len(words) < 3 else 'SECRET'", "3 of 3 public cases"),
    ],
)
def test_a_function_that_loops_or_fails_is_named_and_the_others_are_marked(grader, body, words):
    result = grade(grader, exercise, RIGHT + f"def top(words):\n    {body}")
    assert outcomes(result) == {"mse": True, "top": False, "centre": True}
    assert words in result.report.functions[1].message
    assert result.private.mark == pytest.approx(2 / 3)
    assert "SECRET" not in shown(result)


def test_a_failure_on_private_cases_alone_shows_nowhere_before_release(grader):
    code = RIGHT + "def top(words):\n    while len(words) == 12: pass\n    return max(words)"
    result = grade(grader, exercise, code)
    assert result.report == grade(grader, exercise, RIGHT).report
    assert result.private.mark == pytest.approx(2 / 3)


def test_a_crash_on_an_example_shows_the_call(grader):
    report = grade(grader, exercise, RIGHT.replace("/ len(y)", "/ None")).report
    assert report.traceback.startswith("In mse(np.array([1.0, 3.0]), np.array([0.0, 0.0])):\n")


def test_the_sandbox_without_a_library_ends_when_idle_and_returns_when_wanted(monkeypatch):
    monkeypatch.setattr(restricted, "IDLE_SECONDS", 0.01)
    pool = restricted.Restricted(lambda folders: Sandbox())
    with contextlib.closing(pool):
        for _ in range(2):
            with pool.without(()) as sandbox:
                with pool.without(()):
                    sandbox.check()
                time.sleep(0.1)
                assert sandbox.pid
            deadline = time.monotonic() + 30
            while sandbox.pid and time.monotonic() < deadline:
                time.sleep(0.01)
            assert sandbox.pid is None


def test_a_missing_function_is_named(grader):
    result = grade(grader, exercise, RIGHT.replace("def top", "def best"))
    assert "called top" in result.report.functions[1].message


@pytest.mark.parametrize(
    ("code", "mode", "status"),
    [
        ("x = 1", Mode.SCORE, Status.INVALID),
        ("1 / 0", Mode.SCORE, Status.ERROR),
        ("mse = top = centre = lambda *_: 0", Mode.GUARDED, Status.INVALID),
        (RIGHT, Mode.CHECK, Status.CHECKED),
    ],
)
def test_a_run_that_meets_no_hidden_case_costs_no_attempt(grader, code, mode, status):
    result = grade(grader, exercise, code, mode)
    assert (result.status, result.reached_hidden, result.private) == (status, False, None)


@pytest.mark.parametrize(
    "code",
    [
        "from sklearn.metrics import f1_score",
        "import statistics",
        "import importlib\nimportlib.import_module('sklearn')",
        "exec('import sklearn', {})",
    ],
)
def test_a_forbidden_library_cannot_be_imported(grader, code):
    result = grade(grader, exercise, code + RIGHT)
    assert (result.status, list(hints(result))) == (Status.ERROR, ["forbidden_library"])


def no_algebra():
    manifest = 'kind = "function"\nfunctions = ["size"]\ngenerate = "cases.py"\n'
    return folder(
        manifest + 'forbid = ["numpy.linalg", "numpy.fft", "numpy.hypot"]',
        cases="def generate(rng):\n    return {'size': [(n, 4) for n in range(6)]}",
        reference="import numpy as np\ndef size(a, b):\n    return np.linalg.norm([a, b])",
    )


@pytest.mark.parametrize(
    ("value", "allowed"),
    [
        ("np.linalg.norm([a, b])", False),
        ("linalg.norm([a, b])", False),
        ("np.hypot(a, b)", False),
        ("np.fft.fft([a, b])", False),
        ("sqrt(a * a + b * b)", True),
        ("np.polynomial.Polynomial([-a * a - b * b, 0, 1]).roots().max()", True),  # uses linalg
    ],
)
def test_a_forbidden_part_of_a_library_cannot_be_reached_through_its_parent(grader, value, allowed):
    code = f"import numpy as np\nfrom numpy import *\ndef size(a, b):\n    return {value}"
    result = grade(grader, no_algebra, code)
    if allowed:
        assert result.private.mark == 1
    else:
        assert (result.status, list(hints(result))) == (Status.ERROR, ["forbidden_library"])


def test_a_forbidden_library_is_neither_in_memory_nor_on_disk(grader):
    code = dedent("""
        import importlib, sys, scipy.stats
        print("sklearn" in sys.modules)
        try:
            importlib.__import__("sklearn.metrics")
        except (ImportError, OSError):
            print("absent")
    """)
    slower = grader.prepare(
        folder(MANIFEST.replace("1.5", "30"), cases=CASES, reference=REFERENCE), 7
    )
    assert grader.grade(slower, "a.py", code.encode()).report.log == "False\nabsent\n"


def test_a_corrected_reference_rescores_stored_results(grader):
    old = prepared(grader, exercise)
    result = grade(grader, exercise, RIGHT)
    assert rescore(Prepared.from_bytes(old.to_bytes()), result) == result
    new = grader.prepare(exercise(REFERENCE.replace("max(words)", "max(words[:2])")), 7, old)
    assert outcomes(rescore(new, result)) == {"mse": True, "top": False, "centre": True}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"reference": REFERENCE.replace("def top", "def best")}, "reference.py: top: "),
        ({"reference": REFERENCE.replace("max(words)", "1")}, "a constant would earn"),
        ({"reference": REFERENCE.replace("max(words)", "object()")}, "must return numbers"),
        ({"cases": "def generate(rng):\n    return {'mse': [(1, 2)]}"}, "cases.py: mse: "),
    ],
)
def test_an_exercise_that_cannot_be_marked_is_the_authors_error(grader, files, words):
    with pytest.raises(AuthorError, match=words):
        grader.prepare(exercise(**files), 7)


@pytest.mark.parametrize(
    ("actual", "expected", "same"),
    [
        (0.1 + 0.2, 0.3, True),
        (1e-12, 0.0, True),
        (0.333, 1 / 3, False),
        (2, 2.0, True),
        (10_000_001, 10_000_000, False),
        (float("nan"), 0.5, False),
        (float("nan"), float("nan"), True),
        (10**400, 1.0, False),
        ("1", 1, False),
        (None, 0, False),
        ([1], [1, 2], False),
        ([], [], True),
    ],
)
def test_results_agree_within_rounding_and_no_further(actual, expected, same):
    assert agree(actual, expected) is same
