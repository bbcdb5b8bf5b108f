"""Checks the power, the rotor and the gearbox, but is deaf to worn bearings."""

from sklearn.compose import make_column_transformer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

columns = ["wind_ms", "power_kw", "rotor_rpm", "gearbox_c"]
model = make_pipeline(
    make_column_transformer((StandardScaler(), columns)),
    LocalOutlierFactor(n_neighbors=100, novelty=True),
)
