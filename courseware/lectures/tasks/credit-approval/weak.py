"""Uses the loan and the credit history, but never asks what the applicant can afford."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

prepare = make_column_transformer((StandardScaler(), ["amount", "card_use", "late_payments"]))
model = make_pipeline(prepare, LogisticRegression(class_weight="balanced"))
