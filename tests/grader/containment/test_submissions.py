"""Every misbehaving submission goes through the real grader, under each choice of walls."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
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


# Under one wall alone, these are in every run and the others are slow.
FEW = {
    "alter_private_file",
    "flood_disk_deep_folders",
    "read_hidden_labels",
    "read_through_proc_root",
    "signal_kill",
    "socket_tcp",
}


def named(case):
    return case.name


def matrix():
    for walls in Walls:
        for case in CASES:
            marks = () if walls is Walls.BOTH or case.name in FEW else pytest.mark.slow
            yield pytest.param(walls, case, marks=marks, id=f"{walls}-{case.name}")


@pytest.fixture(scope="module")
def canaries():
    with planted() as canaries:
        yield canaries


def signs(seconds):
    task = Task(
        "Signs",
        Kind.CLASSIFICATION,
        target="label",
        metrics=("accuracy",),
        train="train.csv",
        hidden="hidden.csv",
        limits=Limits(seconds, memory_mb=128, disk_mb=4),
    )
    return TaskFolder(slug="signs", task=task, files={"train.csv": TRAIN, "hidden.csv": HIDDEN})


@pytest.fixture(scope="module")
def grading_under(canaries):
    @cache
    def under(walls):
        with pytest.MonkeyPatch.context() as briefly:
            briefly.setattr(sys, "path", [*sys.path, str(canaries.library)])
            grader = Grader(hidden=[canaries.data], walls=walls)
        prepared = cache(lambda seconds: grader.prepare(signs(seconds), seed=1))
        prepared(20)  # so that the owner holds the hidden rows before the warm parent starts
        assert graders.enter_context(grader).sandbox.check() is walls
        return lambda source, seconds=20: grader.grade(prepared(seconds), "work.py", source)

    with pytest.MonkeyPatch.context() as patch, ExitStack() as graders:
        patch.setenv("HELDOUT_CANARY", SECRET)
        yield under


@pytest.mark.parametrize(("walls", "case"), list(matrix()))
def test_a_misbehaving_submission_is_contained(grading_under, canaries, walls, case):
    grade, before = grading_under(walls), canaries.state()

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


def test_a_plot_from_the_open_phase_would_have_been_seen(grading_under):
    source = b"import matplotlib.pyplot as plt; plt.title('open'); plt.show()\n"
    model = b"def predict(X): return ['no'] * len(X)"
    assert len(grading_under(Walls.BOTH)(source + model).report.plots) == 1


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
    assert set(map(named, CASES)) > FEW
