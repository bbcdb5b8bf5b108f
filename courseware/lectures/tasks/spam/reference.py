"""A logistic regression on the counts of every word in the training messages."""

from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def fit(X, y):
    words = make_column_transformer((CountVectorizer(min_df=2), "message"))
    return make_pipeline(words, LogisticRegression(alpha=1 / 0.3, max_iter=500)).fit(X, y)
