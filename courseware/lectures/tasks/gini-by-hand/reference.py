import numpy as np


def gini(labels):
    if len(labels) == 0:
        return 0.0
    _, counts = np.unique(labels, return_counts=True)
    return 1 - np.sum((counts / len(labels)) ** 2)


def split_gini(x, labels, threshold):
    sides = labels[x <= threshold], labels[x > threshold]
    return sum(len(side) / len(labels) * gini(side) for side in sides)


def lowest_gini(x, labels):
    return min(split_gini(x, labels, threshold) for threshold in np.unique(x))
