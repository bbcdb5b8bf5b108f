import numpy as np

from grader.authoring.kit import table, tidy

TOPIC = "local-outlier-factor"


def generate(rng):
    # The densities come from real points, so that they are possible together.
    k, spread = rng.choice([2, 3]), rng.choice([0.3, 1, 2])
    points = np.array([[rng.gauss(0, s), rng.gauss(0, s)] for s in [spread] + [0.25] * 7])
    distance = np.linalg.norm(points[:, None] - points, axis=2)
    near = distance.argsort(axis=1)[:, 1 : k + 1]
    gaps = np.take_along_axis(distance, near, axis=1)
    density = (1 / np.maximum(gaps, gaps[near, -1]).mean(axis=1)).round(2)
    own, others = density[0], density[near[0]]
    lof = others.mean() / own
    rows = table(["Point", "P", *"ABC"[:k]], [["Local reachability density", own, *others]])
    return {
        "kind": "number",
        "prompt": (
            f"The table lists a point P and its {k} nearest neighbours.{rows}What is the local "
            f"outlier factor of P, with k = {k}?"
        ),
        "answer": lof,
        "decimals": 2,
        "absolute": 0.0051 + 0.005 * max(1, 1 / own, others.mean()),
        "mistakes": [
            ("ratio inverted", 1 / lof, "The neighbours' density goes on top, and P's own below."),
            ("sum for mean", k * lof, f"Take the mean of the {k} neighbours' densities."),
        ],
        "explanation": (
            f"The neighbours' mean density is {tidy(others.sum())} / {k} = {tidy(others.mean())}. "
            f"Divided by P's own {tidy(own)}, that is {tidy(lof, 2)}. A value near 1 is ordinary, "
            "and one well above 1 marks an outlier."
        ),
        "inputs": {"points": points.tolist(), "k": k, "densities": [own, *others]},
    }
