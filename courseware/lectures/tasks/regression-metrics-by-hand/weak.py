"""Has the MSE right, but takes R² for a squared correlation."""

import numpy as np


def mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


def r2(y, y_hat):
    return np.corrcoef(y, y_hat)[0, 1] ** 2
