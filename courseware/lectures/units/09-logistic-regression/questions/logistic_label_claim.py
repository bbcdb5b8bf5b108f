from math import exp

from grader.authoring.kit import signed, tidy

TOPIC = "logistic-boundary"
USE = "exam"


def generate(rng):
    a, b, x = rng.randint(-8, -1) / 2, rng.randint(2, 9) / 10, rng.randint(2, 7)
    t, claimed = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]), rng.randint(0, 1)
    z = a + b * x
    p = 1 / (1 + exp(-z))
    if abs(p - t) < 0.03:
        return None
    return {
        "kind": "true-false",
        "prompt": (
            rf"A logistic model predicts class 1 when \(\sigma({tidy(a)} {signed(b)} x)\) is at "
            rf"least {t}, and class 0 otherwise. For \(x = {x}\) it predicts class {claimed}."
        ),
        "answer": int(p >= t) == claimed,
        "explanation": (
            f"The score is {tidy(z)}, so the probability is {tidy(p, 3)}. Against the threshold of "
            f"{t}, that gives class {int(p >= t)}."
        ),
        "inputs": {"theta": [a, b], "x": x, "threshold": t, "claimed": claimed},
    }
