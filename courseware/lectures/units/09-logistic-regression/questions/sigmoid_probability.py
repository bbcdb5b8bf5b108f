from math import exp

from grader.authoring.kit import signed, tidy

TOPIC = "logistic-sigmoid"
CASES = [
    ("a customer cancels", "complaints made", "years as a customer"),
    ("a student passes", "practice sets finished", "lectures missed"),
    ("a pump fails this month", "years in service", "inspections last year"),
    ("a visitor buys", "pages viewed", "error messages seen"),
]


def generate(rng):
    event, first, second = rng.choice(CASES)
    a, b, c = -rng.randint(2, 20) / 10, rng.randint(3, 9) / 10, -rng.randint(2, 6) / 10
    x1, x2 = rng.randint(2, 8), rng.randint(1, 5)
    z = round(a + b * x1 + c * x2, 1)
    if not 0 < abs(z) < 3.5:
        return None
    p = 1 / (1 + exp(-z))
    score = {
        "name": "z",
        "kind": "number",
        "prompt": r"What is the score \(z\)?",
        "answer": z,
        "decimals": 1,
        "mistakes": [("intercept left out", z - a, "The intercept is part of the score.")],
        "explanation": rf"\(z = {tidy(a)} + {b} \times {x1} {signed(c)} \times {x2} = {tidy(z)}\)",
    }
    chance = {
        "kind": "number",
        "prompt": f"For these values, what is the predicted probability that {event}?",
        "answer": p,
        "decimals": 3,
        "absolute": 0.0011,
        "follow": "1 / (1 + exp(-z))",
        "mistakes": [
            ("sign of the exponent", 1 - p, "That is class 0. The exponent is minus the score.")
        ],
        "explanation": (
            rf"\(p = 1 / (1 + e^{{{tidy(-z)}}}) = 1 / {tidy(1 + exp(-z))} = {tidy(p, 3)}\)"
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            rf"A logistic model of whether {event} (class 1) has the score \(z = {tidy(a)} + {b} "
            rf"x_1 {signed(c)} x_2\), where \(x_1\) counts the {first} and \(x_2\) the {second}. "
            rf"Take \(x_1 = {x1}\) and \(x_2 = {x2}\)."
        ),
        "parts": [score, chance],
        "inputs": {"theta": [a, b, c], "x": [x1, x2]},
    }
