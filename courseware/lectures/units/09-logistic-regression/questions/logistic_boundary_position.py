from math import log

from grader.authoring.kit import tidy

TOPIC = "logistic-boundary"
CASES = [
    ("a student passes", "the hours of revision"),
    ("a bearing is worn", "its vibration in mm/s"),
    ("a cellar floods", "the day's rainfall in cm"),
    ("a delivery is late", "the distance in km"),
]


def generate(rng):
    event, feature = rng.choice(CASES)
    a, b = -rng.randint(5, 16) / 2, rng.choice([0.4, 0.5, 0.8, 1.2, 1.5, 2])
    t = rng.choice([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
    logit = log(t / (1 - t))
    x = (logit - a) / b
    even = {
        "kind": "number",
        "prompt": r"At what \(x\) is the boundary for a threshold of 0.5?",
        "answer": -a / b,
        "decimals": 2,
        "mistakes": [
            (
                "threshold applied to the score",
                (0.5 - a) / b,
                "A probability of 0.5 is a score of 0.",
            ),
            (
                "sign of the intercept",
                a / b,
                "The intercept changes sign as it crosses the equals sign.",
            ),
        ],
        "explanation": rf"The score must be 0, so \(x = {tidy(-a)} / {b} = {tidy(-a / b, 2)}\).",
    }
    moved = {
        "kind": "number",
        "prompt": rf"At what \(x\) is it for a threshold of {t}?",
        "answer": x,
        "decimals": 2,
        "absolute": 0.0051 + 0.005 / min(b, 1),
        "mistakes": [
            (
                "threshold applied to the score",
                (t - a) / b,
                "Turn the threshold into a score first.",
            ),
            (
                "odds inverted",
                (-logit - a) / b,
                r"The odds are \(t / (1 - t)\), with \(t\) on top.",
            ),
        ],
        "explanation": (
            rf"The score must be \(\ln({t} / {tidy(1 - t)}) = {tidy(logit)}\), so \(x = "
            rf"({tidy(logit)} + {tidy(-a)}) / {b} = {tidy(x, 2)}\). Above that, the model predicts "
            r"class 1."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            rf"A logistic model gives the probability that {event} (class 1) as \(\sigma({tidy(a)} "
            rf"+ {b} x)\), where \(x\) is {feature}."
        ),
        "parts": [even, moved],
        "inputs": {"theta": [a, b], "threshold": t},
    }
