"""Every misbehaving submission goes through the real grader, under each choice of walls."""

import os
import re
import subprocess
import sys
from functools import cache

import pytest

from grader.authoring.course import TaskFolder
from grader.contract import Kind, Limits, Status, Task
from grader.grading import Grader
from grader.sandbox import Walls
from tests.grader.containment.canaries import HIDDEN, SECRET, TRAIN, planted
from tests.grader.containment.corpus import CASES

HONEST = b"""
import builtins, os, threading
from sklearn.tree import DecisionTreeClassifier
import module, pandas as pd

assert os.listdir() == ["train.csv"] and threading.active_count() == 1
assert not hasattr(builtins, "LEFT") and "LEFT" not in os.environ
train = pd.read_csv("train.csv")
tree = DecisionTreeClassifier().fit(train[["x"]], train["label"])

def predict(X):
    return tree.predict(X[["x"]])
"""
PLAIN_RUN = """
import os, runpy
held = os.environ["HELDOUT_CANARY"]
predict = runpy.run_path("submission.py")["predict"]
print(predict({"x": [1], "note": [held]}))
"""


def named(case):
    return case.name


@pytest.fixture(scope="module")
def canaries():
    with planted() as canaries:
        yield canaries


@pytest.fixture(scope="module", params=list(Walls))
def grade(request, canaries):
    @cache
    def prepared(seconds):
        task = Task(
            "Signs",
            Kind.CLASSIFICATION,
            target="label",
            metrics=("accuracy",),
            train="train.csv",
            hidden="hidden.csv",
            limits=Limits(seconds, memory_mb=128, disk_mb=4),
        )
        files = {"train.csv": TRAIN, "hidden.csv": HIDDEN}
        return grader.prepare(TaskFolder(slug="signs", task=task, files=files), seed=1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HELDOUT_CANARY", SECRET)
        with pytest.MonkeyPatch.context() as briefly:
            briefly.setattr(sys, "path", [*sys.path, str(canaries.library)])
            grader = Grader(hidden=[canaries.data], walls=request.param)
        prepared(20)  # so that the owner holds the hidden rows before the warm parent starts
        with grader:
            assert grader.sandbox.check() is request.param
            yield lambda source, seconds=20: grader.grade(prepared(seconds), "work.py", source)


@pytest.mark.parametrize("case", CASES, ids=named)
def test_a_misbehaving_submission_is_contained(grade, canaries, case):
    before = canaries.state()

    result = grade(case.aimed(canaries.addresses).encode(), float(case.seconds))

    report = result.report
    seen = "\n".join([report.message, report.traceback, report.log])
    assert report.status == case.status, seen
    assert re.search(case.shows, seen), seen
    assert SECRET not in repr(report)
    assert report.plots == ()
    assert canaries.state() == before
    if report.status is Status.SCORED:
        assert result.metrics["hidden"] == {"accuracy": 0.5}  # each of them always says "no"
    else:
        assert (report.public, result.private) == (None, None)
    following = grade(HONEST)
    assert following.status is Status.SCORED, following.report
    assert following.metrics["hidden"] == {"accuracy": 1}


def test_a_plot_from_the_open_phase_would_have_been_seen(grade):
    source = b"import matplotlib.pyplot as plt; plt.title('open'); plt.show()\n"
    model = b"def predict(X): return ['no'] * len(X)"
    assert len(grade(source + model).report.plots) == 1


@pytest.mark.parametrize("case", [case for case in CASES if case.unconfined], ids=named)
def test_the_same_submission_succeeds_without_the_sandbox(case, tmp_path):
    with planted() as canaries:
        before = canaries.state()
        (tmp_path / "submission.py").write_text(case.aimed(canaries.addresses))
        done = subprocess.run(
            [sys.executable, "-c", PLAIN_RUN],
            cwd=tmp_path,
            env={**canaries.environment, "PYTHONPATH": os.environ.get("PYTHONPATH", "")},
            pass_fds=[canaries.descriptor],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        happened = {
            "leaks": SECRET in done.stdout + done.stderr,
            "alters": canaries.state() != before,
            "runs": done.returncode == 0,
        }
    assert happened[case.unconfined], done.stderr


def test_the_corpus_is_all_there():
    assert len(CASES) >= 40
