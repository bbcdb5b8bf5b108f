from math import log

from grader.authoring.kit import table, tidy

TOPIC = "logistic-multiclass"
CLASSES = [["Bus", "Car", "Van"], ["Glass", "Metal", "Paper"], ["Billing", "Delivery", "Returns"]]


def generate(rng):
    names = rng.choice(CLASSES)
    cuts = [sorted(rng.sample(range(1, 20), 2)) for _ in range(3)]
    p = [[a / 20, (b - a) / 20, (20 - b) / 20] for a, b in cuts]
    y = [rng.choices(range(3), row)[0] for row in p]
    q = [row[k] for row, k in zip(p, y, strict=True)]
    loss, top = -sum(map(log, q)) / 3, -sum(log(max(row)) for row in p) / 3
    rows = table(["True class", *names], [[names[k], *row] for row, k in zip(p, y, strict=True)])
    return {
        "kind": "number",
        "prompt": (
            f"A classifier gives these probabilities for three rows.{rows}What is its mean "
            "multiclass log loss, with natural logarithms?"
        ),
        "answer": loss,
        "decimals": 3,
        "absolute": 0.0011,
        "mistakes": [
            (
                "predicted class for true class",
                top if top != loss else None,
                "Take the probability of the true class, even where it is not the highest.",
            ),
            ("sum for mean", 3 * loss, "Divide by the 3 rows."),
            ("base 10 logarithm", loss / log(10), "Use ln, not the logarithm to base 10."),
            ("minus sign left out", -loss, "The loss is minus the mean logarithm."),
        ],
        "explanation": (
            f"The true classes got {tidy(q)}. Minus their logarithms gives "
            f"{tidy([-log(v) for v in q])}, with a mean of {tidy(loss, 3)}."
        ),
        "inputs": {"y": y, "p": p, "classes": names},
    }
