"""A linear regression on every column, with all the cleaning inside the pipeline."""

from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

NUMBERS = ["area_m2", "bedrooms", "bathrooms", "year_built", "centre_km", "garden_m2"]
CATEGORIES = ["district", "home_type", "condition"]


def clean(X):
    return X.assign(
        district=X["district"].str.lower(),
        year_built=X["year_built"].where(X["year_built"] > 0),  # 0 stands for unknown
        garden_m2=X["garden_m2"].fillna(0),  # empty stands for no garden
        condition=X["condition"].fillna("unknown"),
    )


def fit(X, y):
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), CATEGORIES),
    )
    return make_pipeline(FunctionTransformer(clean), prepare, LinearRegression()).fit(X, y)
