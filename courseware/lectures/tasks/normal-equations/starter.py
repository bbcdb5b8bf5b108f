import numpy as np


def design_matrix(X):
    # Put np.ones(len(X)) in front: see np.column_stack.
    return X


def least_squares(X, y):
    phi = design_matrix(X)
    # Solve the normal equations for theta.
    return np.zeros(phi.shape[1])


def residuals(X, y, theta):
    # This prediction uses the intercept alone.
    return y - theta[0]


X = np.array([[0.0], [1.0], [2.0]])
y = np.array([1.0, 3.0, 5.0])
print("theta, should be [1. 2.]:", least_squares(X, y))
