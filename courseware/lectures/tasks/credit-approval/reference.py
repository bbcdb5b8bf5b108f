"""Adds the share of income that repayments take, and cross-validates the threshold."""

from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

NUMBERS = ["burden", "card_use", "late_payments", "years_in_job"]


def add_burden(X):
    return X.assign(burden=(X["amount"] / X["months"]) / (X["income"] / 12))


def fit(X, y):
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore"), ["housing", "purpose"]),
    )
    model = make_pipeline(FunctionTransformer(add_burden), prepare, LogisticRegression())
    f1 = make_scorer(f1_score, pos_label="default")
    return TunedThresholdClassifierCV(model, scoring=f1, thresholds=15, cv=3).fit(X, y)
