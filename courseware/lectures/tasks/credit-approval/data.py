"""Simulated loans. Risk rises, above all, with the share of income that repayments take."""

import numpy as np
import pandas as pd

ROWS = 8000
HOUSING = np.array(["owns", "mortgage", "rents"])
PURPOSES = np.array(["car", "home", "education", "business"])


def generate(rng):
    income = (38000 * rng.lognormal(0, 0.4, ROWS)).round(-2)
    months = rng.choice([24, 36, 48, 60], ROWS)
    burden = 0.02 + 0.5 * rng.beta(2.2, 6, ROWS)
    amount = (burden * income * months / 12).round(-2)
    card_use = rng.beta(1.6, 2.4, ROWS).round(2)
    late = rng.poisson(0.7, ROWS)
    years = np.minimum(rng.gamma(1.8, 3.5, ROWS), 40).round(1)
    housing = rng.choice(3, ROWS, p=[0.2, 0.4, 0.4])
    purpose = rng.choice(4, ROWS, p=[0.35, 0.3, 0.15, 0.2])

    risk = (
        rng.uniform(32, 37) * burden
        + rng.uniform(8, 9) * card_use
        + rng.uniform(1.9, 2.2) * late
        - rng.uniform(0.12, 0.22) * years
        + rng.uniform(0.5, 1.0) * housing
        + rng.permutation([0, 0.5, 1, 1.5])[purpose]
        + rng.logistic(0, 1, ROWS)
    )
    loans = pd.DataFrame(
        {
            "income": income.astype(int),
            "amount": amount.astype(int),
            "months": months,
            "card_use": card_use,
            "late_payments": late,
            "years_in_job": np.where(rng.random(ROWS) < 0.06, np.nan, years),
            "housing": HOUSING[housing],
            "purpose": PURPOSES[purpose],
        }
    )
    outcome = np.where(risk > np.quantile(risk, 6 / 7), "default", "repaid")
    return loans.assign(outcome=outcome).drop_duplicates(list(loans))
