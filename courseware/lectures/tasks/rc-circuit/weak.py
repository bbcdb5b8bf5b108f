"""A regression on the last four inputs, a shorter memory than the circuit has."""

import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def recent_inputs(X):
    return pd.DataFrame({f"lag_{k}": X["source_v"].shift(k, fill_value=0) for k in range(1, 5)})


model = make_pipeline(FunctionTransformer(recent_inputs), LinearRegression())
