from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


def fit(X, y):
    """X has a column for each pixel, and y the digits."""
    # This model peeps at two pixels of the 64.
    pixels = ["pixel_3_3", "pixel_4_4"]
    prepare = make_column_transformer((MinMaxScaler(), pixels))
    model = make_pipeline(prepare, LogisticRegression())
    model.fit(X, y)
    print("Training accuracy:", model.score(X, y))
    return model
