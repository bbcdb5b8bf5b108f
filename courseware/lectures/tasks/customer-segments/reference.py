"""k-means on scaled shopping habits, with k chosen by the silhouette."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.metrics import silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def fit(X, y):
    habits = make_column_transformer(
        (FunctionTransformer(np.log), ["visits_a_month", "basket_eur"]),
        ("passthrough", ["discount_share", "online_share", "fresh_share"]),
    )
    prepare = make_pipeline(habits, StandardScaler())
    points = prepare.fit_transform(X)

    def silhouette(kmeans):
        return silhouette_score(points, kmeans.labels_, sample_size=800, random_state=0)

    candidates = [KMeans(k, n_init=10, random_state=0).fit(points) for k in range(3, 9)]
    return make_pipeline(prepare, max(candidates, key=silhouette))
