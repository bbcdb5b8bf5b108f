"""Simulated biopsies. The logarithm of each measurement is normal, and shifted if malignant."""

import numpy as np
import pandas as pd

ROWS = 4000


def generate(rng):
    malignant = rng.random(ROWS) < 0.35

    def measure(typical, spread, shifts):
        shifted = rng.normal(0, 1, ROWS) + rng.uniform(*shifts) * malignant
        return typical * np.exp(spread * shifted)

    radius = measure(5.5, 0.14, (0.95, 1.1))
    return pd.DataFrame(
        {
            "age": np.clip(measure(50, 0.18, (0.3, 0.6)), 20, 95).astype(int),
            "radius_um": radius.round(2),
            "area_um2": (np.pi * radius**2 * rng.lognormal(0, 0.05, ROWS)).round(1),
            "texture": measure(18, 0.18, (1.3, 1.5)).round(2),
            "roughness": measure(0.009, 0.14, (1.4, 1.8)).round(5),
            "concavity": measure(0.02, 0.25, (1.6, 2.0)).round(4),
            "asymmetry": measure(0.017, 0.13, (0.6, 1.2)).round(4),
            "diagnosis": np.where(malignant, "malignant", "benign"),
        }
    )
