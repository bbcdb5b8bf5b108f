import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor

from tests.lectures.worked_answers import claims, drawn, earns, right, shows
from tests.lectures.worked_parts import answers, fixed, marked, mistake


def relative_absolute_error(y, y_hat):
    return np.linalg.norm(np.subtract(y, y_hat), 1) / np.linalg.norm(np.subtract(y, np.mean(y)), 1)


def relative_squared_error(y, y_hat):
    return 1 - metrics.r2_score(y, y_hat)


METRICS = {
    "mse_from_values": metrics.mean_squared_error,
    "mae_from_values": metrics.mean_absolute_error,
    "rse_from_values": relative_squared_error,
    "r2_from_values": metrics.r2_score,
    "rae_from_values": relative_absolute_error,
    "rmse_from_values": metrics.root_mean_squared_error,
}


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_is_that_of_the_values_shown(name):
    for draw in drawn(name):
        y, y_hat = draw["inputs"].values()
        assert shows(draw, y, y_hat)
        assert draw["answer"] == pytest.approx(METRICS[name](y, y_hat))


def test_the_five_close_predictions_have_their_known_metrics():
    y, y_hat = [1, 2, 3, 4, 5], [0.8, 1.9, 2.9, 4.1, 5.2]
    question = fixed("regression-metrics", "five-close-predictions")
    assert shows(question, y, y_hat)
    assert answers(question) == pytest.approx([0.022, 0.14, 0.011, 0.989, 7 / 60])
    assert answers(question) == pytest.approx([score(y, y_hat) for score in METRICS.values()][:5])


def test_the_usual_slips_in_an_mse_are_named():
    for draw in drawn("mse_from_values"):
        y, y_hat = draw["inputs"].values()
        total = np.sum(np.subtract(y, y_hat) ** 2)
        assert "RMSE for MSE" in mistake(draw, metrics.root_mean_squared_error(y, y_hat))
        assert "sum for MSE" in mistake(draw, total)
        assert "n − 1 for n" in mistake(draw, total / (len(y) - 1))


def test_an_rmse_from_a_rounded_mse_earns_the_mark():
    for draw in drawn("rmse_from_values"):
        assert earns(draw, round(metrics.mean_squared_error(*draw["inputs"].values()), 2) ** 0.5)


def test_each_step_from_errors_to_r2_agrees_with_scikit_learn():
    for draw in drawn("from_errors_to_r2"):
        y, y_hat = draw["inputs"].values()
        mse = metrics.mean_squared_error(y, y_hat)
        assert shows(draw, y, y_hat)
        assert answers(draw) == pytest.approx(
            [mse, mse**0.5, np.var(y), metrics.r2_score(y, y_hat)]
        )


def test_a_sum_given_for_the_mse_costs_only_that_part():
    for draw in drawn("from_errors_to_r2"):
        y, y_hat = draw["inputs"].values()
        total = np.sum(np.subtract(y, y_hat) ** 2)
        assert marked(draw, total, total**0.5, np.var(y), 1 - total / np.var(y)) == [0, 1, 1, 1]


def test_r2_from_two_rmses_is_that_of_data_with_those_errors():
    for draw in drawn("r2_from_two_rmses"):
        model, base = draw["inputs"].values()
        y = np.array([-base, base])
        assert shows(draw, model, base)
        assert draw["answer"] == pytest.approx(metrics.r2_score(y, y + model))
        assert all(earns(draw, 1 - round(model / base + 1e-9, d) ** 2) for d in (2, 3))


def test_the_baseline_is_fitted_on_training_rows_and_scored_on_test_rows():
    for draw in drawn("baseline_on_test_rows"):
        train, test = draw["inputs"].values()
        predicted = DummyRegressor().fit(train, train).predict(test)
        assert shows(draw, train, test)
        assert draw["answer"] == pytest.approx(metrics.mean_squared_error(test, predicted))


def test_each_metric_picks_the_model_with_the_smaller_norm_of_errors():
    keys = set()
    for draw in drawn("steady_or_spiky_model"):
        errors = list(draw["inputs"].values())
        by_mae, by_mse = ("AB"[np.linalg.norm(errors, p, axis=1).argmin()] for p in (1, 2))
        assert shows(draw, *errors)
        assert right(draw) == [f"{by_mae} by MAE, {by_mse} by MSE"]
        keys.update(right(draw))
    assert len(keys) == 4


def test_a_claim_about_the_sign_of_r2_agrees_with_scikit_learn():
    for draw in claims("claim_about_r2_sign"):
        y, y_hat = draw["inputs"].values()
        sign = "positive" if metrics.r2_score(y, y_hat) > 0 else "negative"
        assert shows(draw, y, y_hat)
        assert draw["answer"] == (sign in draw["prompt"])
