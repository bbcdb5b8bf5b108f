"""A simulated RC circuit, driven by random steps and measured with noise."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

ROWS = 8000
PERIOD = 0.01


def generate(rng):
    step = PERIOD / rng.uniform(0.08, 0.12)
    levels = rng.uniform(-10, 10, ROWS).round(2)
    source = np.repeat(levels, rng.integers(4, 15, ROWS))[:ROWS]
    capacitor = lfilter([0, step], [1, step - 1], source)
    return pd.DataFrame(
        {
            "time_s": (PERIOD * np.arange(ROWS)).round(2),
            "source_v": source,
            "capacitor_v": (capacitor + rng.normal(0, rng.uniform(2.2, 2.5), ROWS)).round(3),
        }
    )
