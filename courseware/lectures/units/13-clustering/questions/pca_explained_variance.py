from itertools import accumulate

from grader.authoring.kit import table, tidy

TOPIC = "principal-components"
DATA = ["engine sensors", "soil measurements", "survey scores", "body measurements"]


def generate(rng):
    d, m, goal = rng.choice([5, 6]), rng.choice([2, 3]), rng.choice([70, 80, 85, 90, 95])
    first, decay = rng.uniform(4, 12), rng.uniform(0.35, 0.7)
    values = sorted(
        (round(0.1 + first * decay**i * rng.uniform(0.8, 1.2), 1) for i in range(d)), reverse=True
    )
    total = sum(values)
    shares = [v / total for v in accumulate(values)]
    if min(abs(s - goal / 100) for s in shares) < 0.006:
        return None
    needed = 1 + sum(s < goal / 100 for s in shares)
    rows = table(["Component", *range(1, d + 1)], [["Eigenvalue", *values]])
    share = {
        "kind": "number",
        "prompt": (
            f"What share of the variance, from 0 to 1, do the first {m} components explain "
            "together?"
        ),
        "answer": shares[m - 1],
        "decimals": 3,
        "absolute": 0.0016,
        "mistakes": [
            (
                "one component for the running total",
                values[m - 1] / total,
                f"Add up the first {m}.",
            ),
            (
                "eigenvalues squared",
                sum(v * v for v in values[:m]) / sum(v * v for v in values),
                "The eigenvalues are variances already.",
            ),
            ("lost for explained", 1 - shares[m - 1], "That is the share of the other components."),
        ],
        "explanation": (
            f"The total is {tidy(total)}, so the share is ({' + '.join(map(tidy, values[:m]))}) / "
            f"{tidy(total)} = {tidy(shares[m - 1], 3)}."
        ),
    }
    count = {
        "kind": "number",
        "prompt": f"What is the smallest number of components that explains at least {goal}%?",
        "answer": needed,
        "mistakes": [
            ("stopped below the goal", needed - 1 or None, f"Those explain less than {goal}%.")
        ],
        "explanation": (
            f"The running shares are {tidy(shares, 3)}. They first reach {goal / 100} at component "
            f"{needed}."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"PCA of {d} {rng.choice(DATA)} gives these eigenvalues of the covariance matrix.{rows}"
        ),
        "parts": [share, count],
        "inputs": {"values": values, "m": m, "goal": goal},
    }
