"""Actual and predicted labels. Each function's third example makes its denominator 0."""

import numpy as np

EXAMPLES = [([1, 1, 0, 0, 1], [1, 0, 1, 0, 1]), ([1, 1, 1, 0], [1, 0, 0, 1])]
ZERO_DENOMINATOR = {
    "precision": ([1, 0, 1], [0, 0, 0]),
    "recall": ([0, 0, 0], [1, 0, 1]),
    "f1": ([1, 0, 1], [0, 1, 0]),
}


def generate(rng):
    pairs = []
    for _ in range(13):
        y = rng.random(rng.integers(8, 80)) < rng.uniform(0.2, 0.7)
        chance = np.where(y, rng.uniform(0.4, 0.95), rng.uniform(0.05, 0.5))
        pairs.append((y, rng.random(len(y)) < chance))

    y = rng.permutation(12) < rng.integers(2, 10)
    none = np.zeros_like(y)
    pairs += [(y, y), (y, ~y), (y, none), (y, ~none), (none, y), (none, none), ([1], [1])]
    return {
        name: [tuple(np.array(pair, dtype=int)) for pair in (*EXAMPLES, edge, *pairs)]
        for name, edge in ZERO_DENOMINATOR.items()
    }
