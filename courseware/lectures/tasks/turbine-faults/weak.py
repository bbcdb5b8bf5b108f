"""Finds readings off the power and rotor curves, but misses hot gearboxes and worn bearings."""

from sklearn.compose import make_column_transformer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

prepare = make_column_transformer((StandardScaler(), ["wind_ms", "power_kw", "rotor_rpm"]))
model = make_pipeline(prepare, LocalOutlierFactor(n_neighbors=50, novelty=True))
