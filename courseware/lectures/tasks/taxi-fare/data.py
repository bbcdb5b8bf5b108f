"""Simulated taxi receipts under a linear tariff, with night and airport surcharges."""

import numpy as np
import pandas as pd

ROWS = 3000


def generate(rng):
    airport = rng.random(ROWS) < 0.2
    distance = (0.6 + rng.gamma(2.5, 1.7, ROWS) + airport * rng.uniform(1, 6, ROWS)).round(1)
    hour = rng.normal(16, 6.5, ROWS).astype(int) % 24
    night = (hour >= rng.integers(21, 24)) | (hour < rng.integers(5, 7))
    rush = np.isin(hour, [7, 8, 9, 16, 17, 18])
    km_per_hour = np.where(rush, 18, 28) * rng.lognormal(0, 0.3, ROWS)
    minutes = (2 + 60 * distance / km_per_hour).round().astype(int)
    bags = rng.binomial(4, np.where(airport, 0.45, 0.1))
    fare = (
        rng.uniform(2.5, 4.5)
        + rng.uniform(0.9, 1.2) * distance
        + rng.uniform(0.25, 0.35) * minutes
        + rng.uniform(4.5, 6.5) * night
        + rng.uniform(7, 10) * airport
        + rng.uniform(0.4, 0.9) * bags
    ) * rng.lognormal(0, 0.06, ROWS)
    trips = pd.DataFrame(
        {
            "distance_km": distance,
            "minutes": minutes,
            "hour": hour,
            "passengers": rng.choice([1, 2, 3, 4], ROWS, p=[0.5, 0.28, 0.12, 0.1]),
            "bags": bags,
            "airport": np.where(airport, "yes", "no"),
        }
    )
    return trips.assign(fare=fare.round(2)).drop_duplicates(list(trips))
