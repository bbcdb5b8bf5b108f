"""The output-error method: choose the RC whose simulation is closest to the measurements."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

PERIOD = 0.01

train = pd.read_csv("train.csv")


def simulate(rc, source):
    step = PERIOD / rc
    voltage = [0.0]  # the starting value is unknown, but its effect fades within a few RC
    for previous_input in source.tolist()[:-1]:
        voltage.append((1 - step) * voltage[-1] + step * previous_input)
    return np.array(voltage)


def output_error(rc):
    return np.mean((train["capacitor_v"] - simulate(rc, train["source_v"])) ** 2)


best_rc = minimize_scalar(output_error, bounds=(PERIOD, 2), method="bounded").x


def predict(X):
    return simulate(best_rc, X["source_v"])
