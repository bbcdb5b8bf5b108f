from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

F1 = make_scorer(f1_score, pos_label="default")


def fit(X, y):
    """X holds the applications, and y their outcomes."""
    prepare = make_column_transformer(
        (StandardScaler(), ["card_use"]),  # add columns
    )
    classifier = LogisticRegression(class_weight="balanced")
    model = make_pipeline(prepare, classifier)

    # Judge each idea here before you spend a submission.
    scores = cross_val_score(model, X, y, scoring=F1, cv=5)
    print("F1 in each fold:", scores.round(2))
    return model.fit(X, y)
