from grader.authoring.kit import table, tidy

TOPIC = "tree-splits"
CASES = [
    (("cancelled", "renewed"), ["Monthly contract", "Has complained", "Pays by card"]),
    (("late", "on time"), ["Sent abroad", "Over 10 kg", "Posted on Friday"]),
    (("spam", "good"), ["Has a link", "Unknown sender", "Sent at night"]),
]


def gini(a, b):
    return 2 * a * b / (a + b) ** 2


def generate(rng):
    (one, two), names = rng.choice(CASES)
    n, asked = rng.choice([20, 40]), rng.randrange(3)
    total = rng.randint(2 * n // 5, 3 * n // 5)
    yes = [(rng.randint(1, total - 1), rng.randint(1, n - total - 1)) for _ in names]
    splits = [[a, b, total - a, n - total - b] for a, b in yes]
    scores = [((a + b) * gini(a, b) + (c + d) * gini(c, d)) / n for a, b, c, d in splits]
    best, second, _ = sorted(scores)
    if second - best < 0.015:
        return None
    a, b, c, d = splits[asked]
    left, right, key = gini(a, b), gini(c, d), scores[asked]
    plain = (left + right) / 2
    rows = table(
        ["Split", f"Yes: {one}", f"Yes: {two}", f"No: {one}", f"No: {two}"],
        [[name, *row] for name, row in zip(names, splits, strict=True)],
    )
    weighted = {
        "kind": "number",
        "prompt": f"What is the weighted Gini impurity of the children of “{names[asked]}”?",
        "answer": key,
        "decimals": 3,
        "absolute": 0.003,
        "mistakes": [
            (
                "children not weighted",
                plain if abs(plain - key) > 0.007 else None,
                "Weight each child by its share of the rows.",
            ),
            ("children added", left + right, "Take a weighted mean of the two, not their sum."),
            (
                "gain for impurity",
                gini(total, n - total) - key,
                "That is the fall from the parent.",
            ),
        ],
        "explanation": (
            f"The yes child has 1 − ({a}/{a + b})² − ({b}/{a + b})² = {tidy(left)}, and the no "
            f"child {tidy(right)}. Weighted: {a + b}/{n} × {tidy(left)} + {c + d}/{n} × "
            f"{tidy(right)} = {tidy(key, 3)}."
        ),
    }
    options = [
        {"text": name, "right": True}
        if s == best
        else {"text": name, "feedback": f"It leaves {tidy(s, 3)}, and another split leaves less."}
        for name, s in zip(names, scores, strict=True)
    ]
    pick = {
        "kind": "choice",
        "prompt": "Which split does the tree choose?",
        "options": options,
        "explanation": (
            f"From the top, the weighted impurities are {tidy(scores, 3)}. The lowest wins."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"A tree grown by Gini impurity has a node of {n} rows: {total} labelled “{one}” and "
            f"{n - total} “{two}”. The table counts the rows in the yes and no children of three "
            f"possible splits.{rows}"
        ),
        "parts": [weighted, pick],
        "inputs": {"splits": splits, "asked": asked, "names": names},
    }
