import numpy as np


def mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


def r2(y, y_hat):
    if np.all(y == y[0]):
        return 1.0 if np.all(y_hat == y) else 0.0
    return 1 - mse(y, y_hat) / mse(y, np.mean(y))
