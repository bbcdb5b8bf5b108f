from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def fit(X, y):
    """X is a DataFrame of customers. y is None."""
    # Small baskets and large ones. Is that the whole story?
    prepare = make_column_transformer(
        ("passthrough", ["basket_eur"]),
    )
    kmeans = KMeans(n_clusters=2, random_state=0)
    model = make_pipeline(prepare, kmeans).fit(X)
    print("Within-cluster sum of squares:", kmeans.inertia_)
    return model
