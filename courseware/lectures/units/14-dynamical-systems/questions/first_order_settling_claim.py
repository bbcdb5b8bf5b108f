from grader.authoring.kit import tidy

TOPIC = "static-and-dynamical"
USE = "exam"


def generate(rng):
    a, b = rng.choice([0.2, 0.6, 0.75, 0.8, 0.9]), rng.choice([0.6, 1.2, 1.8, 2.4, 3])
    u = rng.randint(2, 12)
    level, true = b * u / (1 - a), rng.random() < 0.5
    if round(level % 1, 6) == 0.5:
        return None
    claimed = level if true else b * u / a
    return {
        "kind": "true-false",
        "prompt": (
            rf"A system follows \(y[k] = {a}\,y[k-1] + {b}\,u[k-1]\). With its input held at {u}, "
            rf"its output settles at {tidy(claimed, 0)}, to the nearest whole number."
        ),
        "answer": tidy(claimed, 0) == tidy(level, 0),
        "explanation": (
            rf"Once it has settled, \(y = {a}\,y + {tidy(b * u)}\), so \(y = {tidy(b * u)} / "
            rf"{tidy(1 - a)} = {tidy(level)}\)."
        ),
        "inputs": {"a": a, "b": b, "u": u, "claimed": int(tidy(claimed, 0))},
    }
