from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def features(X):
    """The table of numbers that the regression sees."""
    # Add columns here: those of X, or new ones made from them.
    return X[["bags"]]


def fit(X, y):
    line = LinearRegression()
    model = make_pipeline(FunctionTransformer(features), line)
    model.fit(X, y)
    print("Intercept:", line.intercept_)
    print("Coefficients:", line.coef_)
    return model
