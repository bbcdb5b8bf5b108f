"""Actual values and predictions. The first three pairs are the examples."""

import numpy as np


def generate(rng):
    pairs = [
        ([1, 2, 3, 4, 5], [0.8, 1.9, 2.9, 4.1, 5.2]),
        ([4, 4, 4], [3, 4, 6]),
        ([2, 2], [2, 2]),
    ]
    for _ in range(14):
        y = rng.normal(rng.uniform(-50, 50), 10, rng.integers(2, 60)).round(2)
        errors = rng.normal(rng.uniform(-3, 3), rng.uniform(1, 15), len(y))
        pairs.append((y, (y + errors).round(2)))

    y = rng.permutation(40)[:9]
    level = np.full(6, rng.integers(1, 20))
    pairs += [
        (y, y),
        (y, np.full(len(y), y.mean())),
        (y, -y),
        (level, level),
        (level, level + y[:6]),
        (y[:1], y[1:2]),
    ]
    cases = [(np.array(y, dtype=float), np.array(y_hat, dtype=float)) for y, y_hat in pairs]
    return {"mse": cases, "r2": cases}
