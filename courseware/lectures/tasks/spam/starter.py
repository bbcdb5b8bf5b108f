from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def fit(X, y):
    """X has one column, "message". y is "spam" or "ham"."""
    # This filter counts three words and is blind to the rest.
    words = CountVectorizer(vocabulary=["claim", "prize", "draw"])
    model = make_pipeline(
        make_column_transformer((words, "message")),
        LogisticRegression(class_weight="balanced"),
    )
    return model.fit(X, y)
