"""Points and centres. The first three pairs are the examples.

Coordinates are whole numbers, so that a tie is exact however the distance is computed.
"""

import numpy as np


def generate(rng):
    pairs = [
        ([[0, 0], [0, 2], [6, 0], [8, 0]], [[1, 1], [5, 1]]),
        ([[1], [3], [5]], [[2], [4]]),
        ([[0, 0], [2, 2]], [[0, 1], [9, 9]]),
    ]
    for _ in range(15):
        points = rng.integers(-20, 21, (rng.integers(8, 40), rng.integers(1, 5)))
        pairs.append((points, rng.integers(-15, 16, (rng.integers(2, 6), points.shape[1]))))

    points = rng.integers(-9, 10, (10, 2))
    first, offset = points[0], rng.integers(1, 5, 2)
    pairs += [
        (points, [first + offset, first - offset]),  # a tie
        (points, [first, first + 100, -first]),  # a centre with no points
        (points, [first, first]),
        (points, [offset]),
        (points[:1], points[1:4]),
    ]
    cases = [tuple(np.array(part, dtype=float) for part in pair) for pair in pairs]
    return {"assign": cases, "step": cases, "wcss": cases}
