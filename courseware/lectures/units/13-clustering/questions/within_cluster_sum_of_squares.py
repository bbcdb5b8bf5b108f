from math import sqrt

from grader.authoring.kit import table, tidy

TOPIC = "choosing-clusters"


def generate(rng):
    clusters, squares, steps = [], [], []
    for name, low in [("A", 4), ("B", 12)]:
        x, y = rng.randint(low, low + 3), rng.randint(low, low + 3)
        offsets = [(rng.randint(-2, 2), rng.randint(-2, 2)) for _ in range(rng.randint(1, 2))]
        # The last point balances the others, so that the centroid is whole.
        offsets.append((-sum(a for a, _ in offsets), -sum(b for _, b in offsets)))
        if len(set(offsets)) < len(offsets):
            return None
        own = [a * a + b * b for a, b in offsets]
        clusters.append([(x + a, y + b) for a, b in offsets])
        squares += own
        steps.append(f"{name} has the centroid ({x}, {y}) and the squared distances {tidy(own)}.")
    rows = table(
        ["Cluster", "Points"], zip("AB", (", ".join(map(str, c)) for c in clusters), strict=True)
    )
    return {
        "kind": "number",
        "prompt": (
            f"Some points have been put into two clusters.{rows}"
            "What is the total within-cluster sum of squares: the sum of the squared "
            "Euclidean distances from each point to its own cluster's centroid?"
        ),
        "answer": sum(squares),
        "decimals": 2,
        # Squaring distances that were rounded on the way misses the whole number.
        "absolute": 0.3,
        "mistakes": [
            ("distances not squared", sum(map(sqrt, squares)), "Add the squares of the distances."),
            ("mean for sum", sum(squares) / len(squares), "Do not divide by the number of points."),
        ],
        "explanation": f"{' '.join(steps)} Together they make {sum(squares)}.",
        "inputs": {"clusters": clusters},
    }
