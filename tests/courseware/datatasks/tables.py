"""Simulated tables for the wizard."""

import numpy as np
import pandas as pd


def customers(rows=400):
    """With an identifier, gaps, a category, a rare class, and `refund`, which gives it away."""
    rng = np.random.default_rng(0)
    calls, plan = rng.normal(size=rows).round(3), rng.choice(["basic", "plus"], rows)
    left = calls + 0.6 * (plan == "basic") + rng.normal(0, 0.3, rows) > 1.05
    return pd.DataFrame(
        {
            "customer_id": np.arange(1000, 1000 + rows),
            "calls": calls,
            "age": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 80, rows)),
            "plan": plan,
            "refund": np.where(left, "paid", "none"),
            "status": np.where(left, "left", "stayed"),
        }
    )


def csv(frame):
    return frame.to_csv(index=False).encode()
