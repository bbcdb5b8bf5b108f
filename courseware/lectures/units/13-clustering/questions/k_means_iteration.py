from itertools import product

import numpy as np

from grader.authoring.kit import table, tidy

TOPIC = "k-means"


def generate(rng):
    drawn = np.array(rng.sample(list(product(range(10), repeat=2)), 8))
    start, points = drawn[:2], drawn[2:]
    squares = ((points[:, None] - start) ** 2).sum(axis=2)
    nearest = squares.argmin(axis=1)
    if (squares[:, 0] == squares[:, 1]).any() or nearest.min() == nearest.max():
        return None
    groups = [points[nearest == j] for j in (0, 1)]
    moved = [group.mean(axis=0) for group in groups]
    with_old = [np.vstack([groups[j], start[j]]).mean(axis=0) for j in (0, 1)]
    shown = [f"({tidy(point)})" for point in points]
    work = table(
        ["Point", "To centroid 1", "To centroid 2"],
        [[name, *row] for name, row in zip(shown, squares, strict=True)],
    )
    assign = {
        "kind": "sorting",
        "prompt": "Assign each point to a centroid.",
        "categories": {
            f"Centroid {j + 1}": [shown[i] for i in range(6) if nearest[i] == j] for j in (0, 1)
        },
        "explanation": f"Each point goes to the smaller of its squared distances.{work}",
    }
    update = {
        "kind": "table",
        "prompt": "Where are the centroids after the update step?",
        "rows": ["Centroid 1", "Centroid 2"],
        "columns": ["x", "y"],
        "answer": moved,
        "decimals": 2,
        "mistakes": [
            (
                "old centroid in the mean",
                with_old,
                "Average the points alone, without the old centroid.",
            ),
            (
                "sum for mean",
                [g.sum(axis=0) for g in groups],
                "Divide by the size of each cluster.",
            ),
        ],
        "explanation": " ".join(
            (
                f"Centroid {j + 1} moves to the mean of its points: ({tidy(g.sum(axis=0))}) / "
                f"{len(g)} = ({tidy(moved[j], 2)})."
            )
            for j, g in enumerate(groups)
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            "Run one iteration of k-means, with Euclidean distance, on the points "
            f"{', '.join(shown)}. Centroid 1 starts at ({tidy(start[0])}) and centroid 2 at "
            f"({tidy(start[1])})."
        ),
        "parts": [assign, update],
        "inputs": {"points": points.tolist(), "start": start.tolist()},
    }
