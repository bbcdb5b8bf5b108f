"""A feature, its labels and a threshold. The first three of each are the examples."""

import numpy as np

CLASSES = np.array(["cat", "dog", "fox", "hen"])


def generate(rng):
    splits = [
        ([1, 2, 3, 4], ["cat", "cat", "dog", "dog"], 3),
        ([5, 1, 4, 2, 3], ["fox", "cat", "dog", "cat", "cat"], 2.5),
        ([7, 7, 7], ["cat", "dog", "dog"], 7),
    ]
    for _ in range(15):
        classes = rng.integers(rng.integers(2, 5), size=rng.integers(5, 40))
        x = (2 * classes + rng.normal(0, 2.5, len(classes))).round()
        splits.append((x, CLASSES[classes], rng.choice(x) + rng.choice([0, 0.5])))

    x, mixed = rng.permutation(8), rng.permutation(np.repeat(CLASSES, [3, 2, 2, 1]))
    splits += [
        (x, mixed, -1),
        (x, mixed, 8),
        (np.full(8, x[0]), mixed, x[0]),
        (x, np.full(8, mixed[0]), 3),
        (x[:1], mixed[:1], 4),
    ]
    cases = [(np.array(x, dtype=float), np.array(labels), float(t)) for x, labels, t in splits]
    nodes, empty = [(labels,) for _, labels, _ in cases], (CLASSES[:0],)
    return {
        "gini": [*nodes[:2], empty, *nodes[3:], empty],
        "split_gini": cases,
        "lowest_gini": [(x, labels) for x, labels, _ in cases],
    }
