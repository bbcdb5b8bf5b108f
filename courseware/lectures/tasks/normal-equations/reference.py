import numpy as np


def design_matrix(X):
    return np.column_stack([np.ones(len(X)), X])


def least_squares(X, y):
    phi = design_matrix(X)
    return np.linalg.solve(phi.T @ phi, phi.T @ y)


def residuals(X, y, theta):
    return y - design_matrix(X) @ theta
