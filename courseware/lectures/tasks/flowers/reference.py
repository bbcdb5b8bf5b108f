"""A vote of the three nearest flowers. Every column is in centimetres, so none is rescaled."""

from sklearn.neighbors import KNeighborsClassifier


def fit(X, y):
    return KNeighborsClassifier(n_neighbors=3).fit(X, y)
