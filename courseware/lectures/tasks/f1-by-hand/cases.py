"""Actual and predicted labels. The first three pairs are the examples."""

import numpy as np


def generate(rng):
    pairs = [
        ([1, 1, 0, 0, 1], [1, 0, 1, 0, 1]),
        ([1, 1, 1, 0], [1, 0, 0, 1]),
        ([1, 0, 1, 0], [0, 0, 0, 0]),
    ]
    for _ in range(13):
        y = rng.random(rng.integers(8, 80)) < rng.uniform(0.2, 0.7)
        chance = np.where(y, rng.uniform(0.4, 0.95), rng.uniform(0.05, 0.5))
        pairs.append((y, rng.random(len(y)) < chance))

    y = rng.permutation(12) < rng.integers(2, 10)
    none = np.zeros_like(y)
    pairs += [(y, y), (y, ~y), (y, none), (y, ~none), (none, y), (none, none), ([1], [1])]
    cases = [(np.array(y, dtype=int), np.array(y_hat, dtype=int)) for y, y_hat in pairs]
    return {"precision": cases, "recall": cases, "f1": cases}
