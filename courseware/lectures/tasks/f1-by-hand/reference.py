import numpy as np


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def true_positives(y, y_hat):
    return np.sum((y == 1) & (y_hat == 1))


def precision(y, y_hat):
    return ratio(true_positives(y, y_hat), np.sum(y_hat == 1))


def recall(y, y_hat):
    return ratio(true_positives(y, y_hat), np.sum(y == 1))


def f1(y, y_hat):
    p, r = precision(y, y_hat), recall(y, y_hat)
    return ratio(2 * p * r, p + r)
