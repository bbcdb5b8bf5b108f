"""A grader that is slow to read a run's messages gives the same result as a quick one."""

import time

import pytest

from grader.contract import Status
from grader.sandbox import Child
from tests.grader.grading.samples import folder, grade, hasty, prepared

HOARD = "b'x' * (200 << 20)"


def pair():
    manifest = 'kind = "function"\nfunctions = ["f", "g"]\ngenerate = "cases.py"\n'
    return folder(
        manifest + "[limits]\nmemory_mb = 128",
        cases="def generate(rng):\n    return dict.fromkeys('fg', [(n,) for n in range(6)])",
        reference="f = g = lambda n: n",
    )


@pytest.fixture
def late(grader, monkeypatch):
    for task in (hasty, pair):
        prepared(grader, task)
    receive = Child.receive

    def after_a_while(child, max_bytes):
        time.sleep(0.4)
        return receive(child, max_bytes)

    monkeypatch.setattr(Child, "receive", after_a_while)
    return grader


def test_a_limit_broken_at_once_is_still_the_submissions_fault(late):
    assert grade(late, hasty, HOARD).status is Status.MEMORY


def test_a_function_that_breaks_a_limit_at_once_takes_no_other_with_it(late):
    result = grade(late, pair, f"def f(n): return {HOARD}\ndef g(n): return n")
    assert [outcome.passed for outcome in result.report.functions] == [False, True]
