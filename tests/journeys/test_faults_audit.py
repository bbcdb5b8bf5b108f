"""Each check of the fault drill's audit fails when its fault is planted."""

import json
from collections import Counter
from importlib import import_module
from types import SimpleNamespace

import pytest

from tests.journeys.site import ROOT

SAVE = (1, 1, json.dumps({"x": "2"}))


@pytest.fixture
def broken(monkeypatch):
    """Of a drill with one answer, a good submission (id 10) and a poisoned one (id 11)."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    audit, score = import_module("faults_audit").audit, import_module("faults_task").right_score(0)

    def run(paid=(1, 0), off=0, poison="platform_error", more=(), fewer=0, lost_files=0, **tables):
        good = (10, paid[0], "scored", {"hidden": {"mse": score + off}})
        rows = {
            "grading_submission": [good, (11, paid[1], poison, None), *more][fewer:],
            "grading_result": [(10,), (11,)],
            "attempts_answer": [SAVE],
            "attempts_slot": [SAVE],
            "attempts_attempt": [(1,)],
        } | tables
        site = SimpleNamespace(rows=lambda sql: rows[sql.split("FROM")[1].split()[0]])
        room = SimpleNamespace(
            accepted={0: 10, 1: 11}, acknowledged=[(1, 1, {"x": "2"})], resent=0, errors=Counter()
        )
        return [line.split()[0] for line in audit(site, room, {1}, 1, lost_files)["broken"]]

    return run


@pytest.mark.parametrize(
    ("planted", "found"),
    [
        ({}, []),
        ({"attempts_answer": []}, ["lost_answers"]),
        ({"attempts_slot": []}, ["lost_answers"]),
        ({"fewer": 1}, ["lost_submissions"]),
        ({"lost_files": 1}, ["lost_files"]),
        ({"more": [(12, 0, "scored", None)]}, ["doubled_submissions"]),
        ({"grading_result": [(10,), (10,)]}, ["without_exactly_one_result"]),
        ({"off": 0.001}, ["wrong_results"]),
        ({"paid": (1, 1)}, ["attempts_wrongly_paid"]),
        ({"paid": (0, 0)}, ["attempts_not_paid"]),
        ({"paid": (0, 1)}, ["attempts_wrongly_paid", "attempts_not_paid"]),
        ({"poison": "timeout"}, ["not_set_aside"]),
        ({"attempts_attempt": []}, ["not_handed_in"]),
    ],
)
def test_the_audit_names_what_was_planted(broken, planted, found):
    assert broken(**planted) == found
