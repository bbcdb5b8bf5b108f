import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from grader.authoring.generator import draws

QUESTIONS = Path(__file__).parents[2] / "courseware/lectures/units/00-prerequisites/questions"


def test_a_matrix_product_agrees_with_numpy():
    for draw in draws(QUESTIONS / "matrix_times_vector.py", range(100)):
        matrix, vector = draw["inputs"]["matrix"], draw["inputs"]["vector"]
        shown = [int(n) for n in re.findall(r"-?\d+", draw["prompt"])]
        assert shown == [*matrix[0], *matrix[1], *vector]
        assert np.ravel(draw["answer"]).tolist() == np.dot(matrix, vector).tolist()


def test_a_partial_derivative_agrees_with_numpys_polynomials():
    for draw in draws(QUESTIONS / "partial_derivative_at_a_point.py", range(100)):
        pattern = r"=(\d)x\^2([+-]\d)xy\+(\d)y\^2.*x=(-?\d).*y=(-?\d)"
        a, b, c, x, y = map(int, re.search(pattern, draw["prompt"].replace(" ", "")).groups())
        assert draw["inputs"] == {"a": a, "b": b, "c": c, "x": x, "y": y}
        assert draw["answer"] == np.polynomial.Polynomial([c * y**2, b * y, a]).deriv()(x)


def test_a_conditional_probability_is_the_share_among_the_bus_journeys():
    for draw in draws(QUESTIONS / "conditional_probability_from_counts.py", range(100)):
        counts = np.ravel(draw["inputs"]["counts"])
        assert [int(n) for n in re.findall(r"\d+", draw["prompt"])] == counts.tolist()
        late = pd.Series(np.repeat([True, False, True, False], counts))
        by_bus = np.repeat([True, True, False, False], counts)
        assert draw["answer"] == pytest.approx(late[by_bus].mean())


def test_an_expected_prize_agrees_with_scipy_and_needs_no_rounding():
    for draw in draws(QUESTIONS / "expected_value_of_a_prize.py", range(60)):
        prizes, chances = draw["inputs"]["prizes"], draw["inputs"]["chances"]
        shown = [float(n) for n in re.findall(r"\d+\.?\d*", draw["prompt"])]
        assert (shown[::2], shown[1::2]) == (prizes, chances)
        mean = stats.rv_discrete(values=(prizes, chances)).mean()
        assert round(draw["answer"], 1) == pytest.approx(mean)


def test_a_recurrence_agrees_with_scipys_simulation():
    for draw in draws(QUESTIONS / "two_steps_of_a_recurrence.py", range(100)):
        a, b, start = (draw["inputs"][name] for name in ("a", "b", "start"))
        assert rf"= {a}\,x[k] + {b}\), from \(x[0] = {start}\)" in draw["prompt"]
        _, output, _ = signal.dlsim((float(a), b, 1, 0, 1), np.ones(3), x0=[start])
        assert draw["answer"] == output[2, 0]
