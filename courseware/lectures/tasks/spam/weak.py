"""A longer list of suspicious words, still chosen by hand."""

from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

WORDS = ["claim", "prize", "draw", "account", "loans", "refund", "earn", "stop"]

model = make_pipeline(
    make_column_transformer((CountVectorizer(vocabulary=WORDS), "message")),
    LogisticRegression(class_weight="balanced"),
)
