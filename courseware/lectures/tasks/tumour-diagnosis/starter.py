from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.pipeline import make_pipeline


def fit(X, y):
    """X holds the measurements, and y the diagnoses."""
    # One column, not scaled. What would the others add?
    prepare = make_column_transformer(
        ("passthrough", ["radius_um"]),
    )
    classifier = LogisticRegression(class_weight="balanced")
    model = make_pipeline(prepare, classifier).fit(X, y)
    print(classification_report(y, model.predict(X)))
    return model
