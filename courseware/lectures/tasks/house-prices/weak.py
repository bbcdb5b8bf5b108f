"""Fills the gaps, but leaves out the text columns and takes a year of 0 at its word."""

from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

numbers = make_column_selector(dtype_include="number")
model = make_pipeline(make_column_transformer((SimpleImputer(), numbers)), LinearRegression())
