"""Simulated track runs. Emissions are lowest at a middling speed, and rise on both sides of it."""

import numpy as np
import pandas as pd

ROWS = 3000
FUELS = np.array(["petrol", "diesel", "hybrid"])


def generate(rng):
    litres = np.clip(rng.lognormal(0.6, 0.33, ROWS), 0.9, 4.5).round(1)
    cylinders = np.array([3, 4, 6, 8])[
        np.digitize(litres * rng.lognormal(0, 0.15, ROWS), [1.3, 2.5, 3.6])
    ]
    power = (58 * litres * rng.lognormal(0, 0.16, ROWS)).round()
    mass = ((950 + 240 * litres) * rng.lognormal(0, 0.12, ROWS)).round(-1)
    fuel = rng.choice(3, ROWS, p=[0.5, 0.3, 0.2])
    speed = rng.integers(30, 131, ROWS)

    saving = np.array([0, rng.uniform(10, 18), rng.uniform(32, 42)])
    co2 = (
        rng.uniform(30, 42)
        + rng.uniform(13, 17) * litres
        + rng.uniform(0.04, 0.08) * power
        + rng.uniform(0.035, 0.045) * mass
        + rng.uniform(0.024, 0.03) * (speed - rng.uniform(73, 79)) ** 2
        - saving[fuel]
    ) * rng.lognormal(0, 0.055, ROWS)
    runs = pd.DataFrame(
        {
            "engine_litres": litres,
            "cylinders": cylinders,
            "power_kw": power.astype(int),
            "mass_kg": mass.astype(int),
            "fuel": FUELS[fuel],
            "speed_kmh": speed,
        }
    )
    return runs.assign(co2_g_km=co2.round(1)).drop_duplicates(list(runs))
