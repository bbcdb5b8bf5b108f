"""A platform error costs no attempt, so no answer that a submission can send may cause one."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.contract import Report, Status
from grader.grading import model_runs
from grader.harness import wire
from grader.scoring.predictions import PredictionError
from tests.grader.grading import samples

NUMBERS = [0, 1, 2, -1, 0.5, 1 / 3, 1e308, -1e308, 1e160, 1e-320, np.nan, np.inf]
ITEMS = [*NUMBERS, 10**400, 2**63, True, None, "oak", "ash", "elm", "1", "", "\0", "\ud800"]


def arrays(shapes):
    def make(shape, items, dtype):
        with np.errstate(all="ignore"):
            return np.resize(
                np.array(items, dtype=object if dtype is object else float), shape
            ).astype(dtype)

    shape = st.sampled_from(shapes)
    numbers = st.lists(st.sampled_from(NUMBERS), min_size=1, max_size=3)
    return st.builds(make, shape, numbers, st.sampled_from([float, int, bool])) | st.builds(
        make, shape, st.lists(st.sampled_from(ITEMS), min_size=1, max_size=3), st.just(object)
    )


@pytest.mark.parametrize(
    "make", [samples.line, samples.binary, samples.species, samples.segments, samples.faults]
)
def test_any_answer_is_scored_in_finite_numbers_or_refused(grader, make):
    task = samples.prepared(grader, make)
    rows = len(task.dataset.hidden_features)
    shapes = [(rows,)] * 4 + [
        (rows, 1),
        (rows, 2),
        (rows, 3),
        (1, rows),
        (rows, 0),
        (rows, 1, 1),
        (),
        (0,),
    ]
    sound = st.just(np.resize(np.array(["oak", "elm"]), rows))
    even = st.just(np.full((rows, 3), 1 / 3))

    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(
        arrays(shapes) | sound,
        st.none() | even | arrays(shapes),
        st.none() | arrays([(3,), (2,), (), (3, 1), (3, 3), (0,)]),
    )
    def check(values, probabilities, classes):
        values, probabilities, classes = wire.loads(wire.dumps([values, probabilities, classes]))
        try:
            hidden = task.scorer.read(values, rows, probabilities, classes)
        except PredictionError:
            return
        result = model_runs.score(task, Report(Status.SCORED), hidden, None)
        assert 0 <= result.private.mark <= 1
        json.dumps([asdict(result.report), asdict(result.private), result.metrics], allow_nan=False)

    check()
