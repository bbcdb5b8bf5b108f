"""A straight line in the distance, which misses waiting time and both surcharges."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

model = make_pipeline(make_column_transformer(("passthrough", ["distance_km"])), LinearRegression())
