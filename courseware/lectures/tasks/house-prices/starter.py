from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline


def fit(X, y):
    """X is a DataFrame of homes, and y their prices."""
    # Each line is (a step, the columns it prepares).
    # Columns that no line names are dropped: add them.
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), ["bedrooms"]),
    )
    model = make_pipeline(prepare, LinearRegression())
    model.fit(X, y)
    print("R² on the training rows:", model.score(X, y))
    return model
