"""Uses every column, but draws a straight line through a curve."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

prepare = make_column_transformer((OneHotEncoder(), ["fuel"]), remainder="passthrough")
model = make_pipeline(prepare, LinearRegression())
