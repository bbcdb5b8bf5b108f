"""Has the impurity right, but averages the two sides without weighting them."""

from collections import Counter


def gini(labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    return sum(share * (1 - share) for share in shares)


def split_gini(x, labels, threshold):
    return (gini(labels[x <= threshold]) + gini(labels[x > threshold])) / 2


def lowest_gini(x, labels):
    return min(split_gini(x, labels, value) for value in x)
