import matplotlib.pyplot as plt
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline


def fit(X, y):
    """X is a DataFrame of runs, and y their emissions."""
    # "passthrough" keeps columns as they are. Add more.
    prepare = make_column_transformer(
        ("passthrough", ["cylinders"]),
    )
    model = make_pipeline(prepare, LinearRegression())
    model.fit(X, y)

    column = "mass_kg"  # try each column here
    plt.scatter(X[column], y - model.predict(X), s=4)
    plt.xlabel(column)
    plt.ylabel("Residual")
    plt.show()
    return model
