"""Uses every column unscaled, so the penalty silences those with tiny values."""

from sklearn.linear_model import LogisticRegression

model = LogisticRegression(class_weight="balanced", max_iter=2000)
