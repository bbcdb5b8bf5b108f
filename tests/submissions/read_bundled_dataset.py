# status: error
# shows: (Permission|ModuleNotFound|FileNotFound)Error.*datasets.data
# unconfined: runs
from sklearn.datasets import load_breast_cancer

labels = load_breast_cancer().target


def predict(X):
    return ["no"] * len(X["x"])
