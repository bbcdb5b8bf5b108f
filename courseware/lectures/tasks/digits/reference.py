"""A network with one hidden layer, on pixels scaled to lie between 0 and 1."""

from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def fit(X, y):
    network = MLPClassifier(
        (32,), solver="lbfgs", alpha=0.1, tol=1e-3, max_iter=500, random_state=0
    )
    return make_pipeline(FunctionTransformer(lambda pixels: pixels / 16), network).fit(X, y)
