from math import log, prod

from grader.authoring.kit import table, tidy

TOPIC = "logistic-log-loss"


def generate(rng):
    positive = rng.choice(["spam", "fraud", "a faulty part", "a late flight"])
    y = [0, 1, *rng.choices([0, 1], k=rng.randint(1, 2))]
    rng.shuffle(y)
    q = [rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.7, 0.8, 0.8, 0.9, 0.9]) for _ in y]
    p = [v if label else round(1 - v, 1) for label, v in zip(y, q, strict=True)]
    m, total = len(y), -log(prod(q))
    rows = table(["Label", "Predicted probability of class 1"], zip(y, p, strict=True))
    slip = "A row of class 0 contributes 1 − p, not p."
    likelihood = {
        "name": "chance",
        "kind": "number",
        "prompt": "What is the likelihood of these labels?",
        "answer": prod(q),
        "decimals": 4,
        "mistakes": [("class 1 probability for every row", prod(p), slip)],
        "explanation": (
            f"Multiply the probabilities of the true classes: {' × '.join(map(tidy, q))} = "
            f"{tidy(prod(q))}."
        ),
    }
    loss = {
        "kind": "number",
        "prompt": "What is the mean log loss, with natural logarithms?",
        "answer": total / m,
        "decimals": 3,
        "absolute": 0.0011,
        "follow": f"-log(chance) / {m}",
        "mistakes": [
            ("class 1 probability for every row", -log(prod(p)) / m, slip),
            ("sum for mean", total, f"Divide by the {m} rows."),
            ("base 10 logarithm", total / m / log(10), "Use ln, not the logarithm to base 10."),
            ("minus sign left out", -total / m, "The loss is minus the mean logarithm."),
        ],
        "explanation": (
            rf"\(-\ln({tidy(prod(q))}) / {m} = {tidy(total)} / {m} = {tidy(total / m, 3)}\). The "
            rf"mean of the rows' losses, {tidy([-log(v) for v in q])}, is the same."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"A logistic model is tried on {m} independent rows. Class 1 is {positive}.{rows}"
        ),
        "parts": [likelihood, loss],
        "inputs": {"y": y, "p": p},
    }
