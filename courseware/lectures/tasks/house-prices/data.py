"""Simulated house sales, with the gaps and slips of a table typed by several people."""

import numpy as np
import pandas as pd

ROWS = 3000
DISTRICTS = np.array(["Old Town", "Harbour", "Hillside", "Parkland", "Riverside", "Station"])
TYPES = np.array(["flat", "terraced", "detached"])
CONDITIONS = np.array(["poor", "fair", "good", "renovated"])


def generate(rng):
    district = rng.integers(len(DISTRICTS), size=ROWS)
    home_type = rng.choice(3, ROWS, p=[0.4, 0.35, 0.25])
    condition = rng.choice(4, ROWS, p=[0.15, 0.3, 0.35, 0.2])
    area = (np.array([76, 98, 122])[home_type] * rng.lognormal(0, 0.22, ROWS)).round()
    bedrooms = np.clip(area / 34 + rng.normal(0, 0.8, ROWS), 1, 7).round()
    bathrooms = np.clip(area / 70 + rng.normal(0, 0.45, ROWS), 1, 4).round()
    year = rng.triangular(1900, 1995, 2024, ROWS).round()
    centre = (0.2 + rng.gamma(3, 1.3, ROWS)).round(1)
    has_garden = rng.random(ROWS) < np.array([0.1, 0.75, 0.97])[home_type]
    garden = has_garden * (10 + rng.gamma(3, np.array([8, 20, 55])[home_type])).round()

    premium = rng.permutation(np.linspace(0, 1, len(DISTRICTS))) * rng.uniform(135, 165)
    price = (
        rng.uniform(55, 75)
        + rng.uniform(1.5, 1.8) * area
        + rng.uniform(6, 12) * bathrooms
        + rng.uniform(0.7, 1.0) * (year - 1970)
        - rng.uniform(5, 8) * centre
        + rng.uniform(0.1, 0.16) * garden
        + rng.uniform(5, 12) * home_type
        + rng.uniform(25, 33) * condition
        + premium[district]
    ) * rng.lognormal(0, 0.06, ROWS)

    def some(share):
        return rng.random(ROWS) < share

    typed = pd.Series(DISTRICTS[district])
    typed = typed.mask(some(0.1), typed.str.lower()).mask(some(0.08), typed.str.upper())
    return pd.DataFrame(
        {
            "area_m2": area.astype(int),
            "bedrooms": bedrooms.astype(int),
            "bathrooms": bathrooms.astype(int),
            "year_built": np.where(some(0.04), 0, year).astype(int),
            "centre_km": np.where(some(0.07), np.nan, centre),
            "garden_m2": np.where(has_garden, garden, np.nan),
            "district": typed,
            "home_type": TYPES[home_type],
            "condition": pd.Series(CONDITIONS[condition]).mask(some(0.05)),
            "price": np.maximum(price, 35).round(1),
        }
    )
