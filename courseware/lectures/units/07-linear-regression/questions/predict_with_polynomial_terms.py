from grader.authoring.kit import signed, tidy

TOPIC = "polynomials-and-dummies"


def generate(rng):
    what = rng.choice(["crop yield from fertiliser", "sales from advertising", "growth from light"])
    a, b, c, x = rng.randint(5, 30), rng.randint(6, 12), -rng.randint(2, 6) / 10, rng.randint(3, 9)
    y = a + b * x + c * x**2
    return {
        "kind": "number",
        "prompt": rf"A model predicts {what} with the features \((1, x, x^2)\) and the "
        rf"coefficients \(\theta = ({tidy([a, b, c])})\). What does it predict at \(x = {x}\)?",
        "answer": y,
        "decimals": 1,
        "mistakes": [
            ("square left out", a + b * x + c * x, f"The third feature is {x}² = {x**2}."),
            ("coefficient squared too", a + b * x + (c * x) ** 2, "Square x, then multiply."),
            ("sign of a term lost", a + b * x - c * x**2, "The last coefficient is negative."),
        ],
        "explanation": rf"The features are (1, {x}, {x**2}), so \(\hat y = {a} + {b} \times {x} "
        rf"{signed(c)} \times {x**2} = {tidy(y)}\).",
        "inputs": {"theta": [a, b, c], "x": x},
    }
