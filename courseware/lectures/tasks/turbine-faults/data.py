"""Simulated turbine readings. A fault breaks the usual relation between two columns."""

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS = 8000


def generate(rng):
    fault = rng.choice(
        ["none", "icing", "overspeed", "oil", "bearing"],
        ROWS,
        p=[0.9375, 0.02, 0.015, 0.015, 0.0125],
    )
    icing, overspeed, oil, bearing = (fault == f for f in ("icing", "overspeed", "oil", "bearing"))
    wind = 3 + 14 * rng.beta(2, 2.6, ROWS)
    wind[icing] = rng.uniform(9, 15, icing.sum())  # in a light wind the loss would not show
    load = expit((wind - rng.uniform(8.3, 9.3)) / rng.uniform(1.4, 1.7))
    air = rng.uniform(9, 13) + rng.uniform(-11, 11, ROWS)

    power = rng.uniform(1800, 2400) * load * rng.normal(1, 0.03, ROWS)
    rotor = 6 + rng.uniform(9, 11) * np.sqrt(load) + rng.normal(0, 0.2, ROWS)
    gearbox = 35 + rng.uniform(22, 28) * load + 0.5 * air + rng.normal(0, 1, ROWS)
    vibration = 1 + rng.uniform(0.16, 0.2) * wind + rng.normal(0, 0.09, ROWS)
    power *= np.where(icing, rng.uniform(0.3, 0.85, ROWS), 1)
    rotor += overspeed * rng.uniform(0.8, 4, ROWS)
    gearbox += oil * rng.uniform(4, 17, ROWS)
    vibration += bearing * rng.uniform(0.3, 1.7, ROWS)
    return pd.DataFrame(
        {
            "wind_ms": wind.round(1),
            "power_kw": power.round().astype(int),
            "rotor_rpm": rotor.round(1),
            "air_c": air.round(1),
            "gearbox_c": gearbox.round(1),
            "vibration_mms": vibration.round(2),
            "state": np.where(fault == "none", "normal", "fault"),
        }
    )
