from grader.authoring.kit import table, tidy

TOPIC = "output-error"


def generate(rng):
    a, b = rng.choice([0.2, 0.4, 0.5, 0.6, 0.8]), rng.choice([0.5, 1.5, 2, 3])
    start, u = rng.randint(1, 8), [rng.randint(1, 5), rng.randint(0, 5)]
    first = a * start + b * u[0]
    second = a * first + b * u[1]
    y = [start, round(first) + rng.choice([-1, 1, 2]), round(second) + rng.choice([-1, 0, 1, 2])]
    errors, corrected = [y[1] - first, y[2] - second], a * y[1] + b * u[1]
    cost = (errors[0] ** 2 + errors[1] ** 2) / 2
    slip = "A simulation feeds back its own output, not the measured one."
    simulate = {
        "name": "last",
        "kind": "number",
        "prompt": r"What is the simulated output \(\hat y[2]\)?",
        "answer": second,
        "decimals": 2,
        "mistakes": [("one-step prediction for simulation", corrected, slip)],
        "explanation": (
            rf"\(\hat y[1] = {a} \times {start} + {b} \times {u[0]} = {tidy(first)}\), and then "
            rf"\(\hat y[2] = {a} \times {tidy(first)} + {b} \times {u[1]} = {tidy(second)}\)."
        ),
    }
    score = {
        "kind": "number",
        "prompt": "What is the mean squared output error over steps 1 and 2?",
        "answer": cost,
        "decimals": 2,
        "absolute": 0.0101,
        "follow": f"({tidy(errors[0] ** 2)} + ({y[2]} - last) ** 2) / 2",
        "mistakes": [
            (
                "one-step prediction for simulation",
                (errors[0] ** 2 + (y[2] - corrected) ** 2) / 2,
                slip,
            ),
            ("sum for mean", 2 * cost, "Divide by the two steps."),
        ],
        "explanation": (
            f"Measured minus simulated gives {tidy(errors)}. The mean of their squares is "
            f"{tidy(cost, 2)}."
        ),
    }
    rows = table([r"\(k\)", 0, 1, 2], [[r"Input \(u[k]\)", *u, None], [r"Measured \(y[k]\)", *y]])
    return {
        "kind": "parts",
        "prompt": (
            rf"The output-error method simulates the candidate model \(\hat y[k] = {a}\,\hat "
            rf"y[k-1] + {b}\,u[k-1]\) from \(\hat y[0] = {start}\).{rows}"
        ),
        "parts": [simulate, score],
        "inputs": {"a": a, "b": b, "u": u, "y": y},
    }
