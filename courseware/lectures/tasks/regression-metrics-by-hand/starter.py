import numpy as np


def mse(y, y_hat):
    errors = y - y_hat
    # Errors of opposite sign cancel here. What is missing?
    return np.mean(errors)


def r2(y, y_hat):
    # Compare the squared errors of y_hat with those of
    # always predicting np.mean(y).
    return 0.0


y = np.array([1.0, 2.0, 3.0])
y_hat = np.array([1.0, 2.0, 5.0])
print("MSE, should be 1.33:", mse(y, y_hat))
print("R², should be -1:", r2(y, y_hat))
