"""The local outlier factor on scaled columns.

It takes many neighbours, so that faults of one kind can't vouch for each other.
"""

from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def fit(X, y):
    detector = LocalOutlierFactor(n_neighbors=50, novelty=True)
    return make_pipeline(StandardScaler(), detector).fit(X)
