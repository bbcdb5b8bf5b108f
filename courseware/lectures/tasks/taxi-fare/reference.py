"""A dummy variable for each hour lets the regression find when the night rate applies."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def fit(X, y):
    prepare = make_column_transformer(
        ("passthrough", ["distance_km", "minutes", "bags"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["airport", "hour"]),
    )
    return make_pipeline(prepare, LinearRegression()).fit(X, y)
