"""Scales the columns, but guesses the number of clusters."""

from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

model = make_pipeline(StandardScaler(), KMeans(n_clusters=4, n_init=10, random_state=0))
