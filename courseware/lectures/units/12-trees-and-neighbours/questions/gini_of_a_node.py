from grader.authoring.kit import table, tidy

TOPIC = "gini-impurity"
CLASSES = [
    ["Apple", "Pear", "Quince"],
    ["Renewed", "Cancelled", "Paused"],
    ["Sound", "Cracked", "Bent"],
    ["Bus", "Train", "Bicycle"],
]


def generate(rng):
    n, k = rng.choice([10, 20, 25, 40, 50]), rng.choice([2, 3, 3])
    cuts = [0, *sorted(rng.sample(range(1, n), k - 1)), n]
    counts = [cuts[i + 1] - cuts[i] for i in range(k)]
    shares = [count / n for count in counts]
    gini = 1 - sum(p * p for p in shares)
    rows = table(["Class", *rng.choice(CLASSES)[:k]], [["Rows", *counts]])
    return {
        "kind": "number",
        "prompt": (
            f"A node of a decision tree holds these training rows.{rows}What is its Gini impurity?"
        ),
        "answer": gini,
        "decimals": 3,
        "absolute": 0.0016,
        "mistakes": [
            (
                "not subtracted from 1",
                1 - gini,
                "That is the sum of squared shares. Take it from 1.",
            ),
            (
                "error rate for Gini",
                1 - max(shares),
                "That is the share outside the largest class.",
            ),
        ],
        "explanation": (
            rf"Divide each count by {n} to get the shares. Then \(G = 1 - "
            rf"{' - '.join(f'{tidy(p)}^2' for p in shares)} = {tidy(gini, 3)}\)."
        ),
        "inputs": {"counts": counts},
    }
