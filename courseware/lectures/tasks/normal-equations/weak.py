"""Fits each slope by itself, which is right only when the features are uncorrelated."""

import numpy as np


def design_matrix(X):
    return np.insert(X, 0, 1, axis=1)


def least_squares(X, y):
    centred = X - X.mean(axis=0)
    slopes = centred.T @ y / np.sum(centred**2, axis=0)
    return [y.mean() - X.mean(axis=0) @ slopes, *slopes]


def residuals(X, y, theta):
    return y - theta[0] - X @ theta[1:]
