"""The residuals of a straight line bend with speed, so speed gets a squared term."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures


def fit(X, y):
    prepare = make_column_transformer(
        (PolynomialFeatures(2, include_bias=False), ["speed_kmh"]),
        (OneHotEncoder(handle_unknown="ignore"), ["fuel"]),
        remainder="passthrough",
    )
    return make_pipeline(prepare, LinearRegression()).fit(X, y)
