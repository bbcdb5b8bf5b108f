import numpy as np
import pandas as pd
import pytest
from scipy.signal import cont2discrete, dlsim, lfilter
from sklearn.metrics import mean_squared_error

from tests.lectures.worked_answers import claims, drawn, earns, shows


def test_the_rc_steps_are_scipys_forward_euler_simulation_in_si_units():
    for draw in drawn("rc_circuit_steps"):
        r, c, period, start, source = draw["inputs"].values()
        rate = 1 / (r * 1e3 * c * 1e-6)
        circuit = tuple(np.array([[value]]) for value in (-rate, rate, 1, 0))
        system = cont2discrete(circuit, period * 1e-3, method="euler")
        voltage = dlsim(system, source, x0=[start])[1].ravel()
        ratio = system[1].item()
        assert shows(draw, r, c, period, start, source)
        assert [part["answer"] for part in draw["parts"]] == pytest.approx([ratio, *voltage[1:]])
        assert earns(draw, round((1 - ratio) * voltage[1], 2) + ratio * source[1], part=2)


def test_feature_vectors_are_the_shifted_columns_of_pandas():
    for draw in drawn("signals_to_feature_vector"):
        u, y, outputs, inputs, k = draw["inputs"].values()
        lagged = [
            pd.Series(signal).shift(lag + 1)
            for signal, lags in [(y, outputs), (u, inputs)]
            for lag in range(lags)
        ]
        rows = pd.concat(lagged, axis=1).dropna()
        assert shows(draw, u, y, -np.arange(1, outputs + 1), -np.arange(1, inputs + 1), k)
        assert draw["parts"][0]["answer"] == [rows.loc[k].tolist()]
        assert draw["parts"][1]["answer"] == len(rows)


def test_the_output_error_is_that_of_scipys_free_simulation():
    for draw in drawn("output_error_cost"):
        a, b, u, y = draw["inputs"].values()
        simulated, _ = lfilter([b], [1, -a], u, zi=[a * y[0]])
        assert shows(draw, a, b, y[0], u, y)
        assert draw["parts"][0]["answer"] == pytest.approx(simulated[-1])
        assert draw["parts"][1]["answer"] == pytest.approx(mean_squared_error(y[1:], simulated))
        assert earns(draw, ((y[1:] - simulated) ** 2).round(2).mean(), part=1)


def test_a_claimed_level_is_true_when_a_long_simulation_ends_there():
    for draw in claims("first_order_settling_claim"):
        a, b, u, claimed = draw["inputs"].values()
        assert shows(draw, a, b, u, claimed)
        assert draw["answer"] == (round(lfilter([0, b], [1, -a], [u] * 500)[-1]) == claimed)
