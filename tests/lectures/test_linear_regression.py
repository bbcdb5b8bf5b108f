import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy import stats
from sklearn.metrics import mean_squared_error

from tests.lectures.worked_answers import claims, drawn, earns, shows
from tests.lectures.worked_parts import answers, marked


def test_a_prediction_from_one_feature_is_the_line_at_that_income():
    for draw in drawn("predict_from_one_feature"):
        intercept, slope, x = draw["inputs"].values()
        assert shows(draw, intercept, slope, x)
        assert draw["answer"] == pytest.approx(Polynomial([intercept, slope])(x))


def test_a_fare_is_a_dot_product_and_its_residual_follows_from_it():
    for draw in drawn("taxi_fare_and_residual"):
        theta, km, minutes, paid = draw["inputs"].values()
        fare = np.dot(theta, [1, km, minutes])
        assert shows(draw, theta, km, minutes, paid)
        assert answers(draw) == pytest.approx([fare, paid - fare])
        assert marked(draw, fare + 1, paid - fare - 1) == [0, 1]


def test_a_least_squares_line_agrees_with_scipy_and_allows_a_rounded_slope():
    for draw in drawn("fit_a_least_squares_line"):
        x, y = draw["inputs"].values()
        line = stats.linregress(x, y)
        slope = round(line.slope, 2)
        assert shows(draw, x, y)
        assert answers(draw) == pytest.approx([line.slope, line.intercept])
        assert marked(draw, slope, np.mean(y) - slope * np.mean(x)) == [1, 1]


def test_the_normal_equations_agree_with_numpy_and_allow_a_rounded_slope():
    for draw in drawn("solve_the_normal_equations"):
        x, y = draw["inputs"].values()
        design = np.vander(x, 2, increasing=True)
        system = design.T @ np.column_stack([design, y])
        slope, intercept = np.polyfit(x, y, 1)
        assert shows(draw, x, y)
        assert answers(draw) == pytest.approx([*system.flat, slope, intercept], abs=1e-9)
        for first, second, total in system:
            assert earns(draw, (total - second * round(slope + 1e-9, 2)) / first, part=2)


def test_the_cost_has_the_form_that_the_prompt_gives():
    forms = {r"J = \sum": 4, r"J = \frac{1}{n}": 1, r"J = \frac{1}{2n}": 0.5}
    for draw in drawn("cost_of_a_line"):
        a, b, x, y = draw["inputs"].values()
        (factor,) = (factor for form, factor in forms.items() if form in draw["prompt"])
        assert shows(draw, a, b, x, y)
        assert draw["answer"] == pytest.approx(
            factor * mean_squared_error(y, Polynomial([a, b])(x))
        )


def test_a_gradient_step_agrees_with_central_differences():
    for draw in drawn("one_gradient_step"):
        x, y, a, b, rate = draw["inputs"].values()
        theta = np.array([a, b])
        above, below = (
            np.array([np.mean((Polynomial(near)(x) - y) ** 2) for near in theta + step])
            for step in (np.eye(2), -np.eye(2))
        )
        gradient = (above - below) / 2  # exact, since the cost is quadratic
        intercept, slope = theta - rate * gradient
        assert shows(draw, x, y, a, b, rate)
        assert answers(draw) == pytest.approx([gradient[1], slope, intercept])


def test_a_prediction_with_polynomial_terms_agrees_with_numpy():
    for draw in drawn("predict_with_polynomial_terms"):
        theta, x = draw["inputs"].values()
        assert shows(draw, theta, x)
        assert draw["answer"] == pytest.approx(Polynomial(theta)(x))


def test_the_gap_between_two_flats_is_the_difference_of_their_predictions():
    for draw in drawn("gap_between_two_dummies"):
        theta, extra = draw["inputs"].values()
        larger, smaller = np.dot([[1, 50 + extra, 1, 0], [1, 50, 0, 1]], theta)
        assert shows(draw, theta, extra)
        assert draw["answer"] == larger - smaller


def test_a_claim_about_a_residual_holds_when_the_point_is_on_that_side():
    for draw in claims("claim_about_a_residual"):
        a, b, x, y = draw["inputs"].values()
        sign = "positive" if y > Polynomial([a, b])(x) else "negative"
        assert shows(draw, a, b, x, y)
        assert draw["answer"] == (sign in draw["prompt"])
