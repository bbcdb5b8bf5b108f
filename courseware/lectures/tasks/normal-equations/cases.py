"""Small regression problems, each with one solution. The first three are the examples."""

import numpy as np


def generate(rng):
    problems = [
        ([[0], [1], [2]], [1, 3, 5], [1, 1]),
        ([[1], [2], [3], [4]], [2, 3, 5, 6], [0, 2]),
        ([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 0, 4], [1, 2, -1]),
    ]
    for _ in range(17):
        features = rng.integers(1, 5)
        X = rng.normal(rng.uniform(-3, 3, features), 3, (rng.integers(10, 30), features)).round(2)
        theta = rng.uniform(-5, 5, features + 1).round(1)
        y = theta[0] + X @ theta[1:] + rng.normal(0, 2, len(X))
        problems.append((X, y.round(2), theta))

    x, theta = rng.permutation(9)[:, None], rng.integers(1, 9, 2)
    problems += [
        (x[:2], rng.integers(-9, 9, 2), theta),  # as many rows as parameters
        (x, np.full(9, theta[0]), theta),  # a level line
        (x, theta[1] * x[:, 0], theta),  # a line through the origin
    ]
    cases = [tuple(np.array(part, dtype=float) for part in problem) for problem in problems]
    return {
        "design_matrix": [case[:1] for case in cases],
        "least_squares": [case[:2] for case in cases],
        "residuals": cases,
    }
