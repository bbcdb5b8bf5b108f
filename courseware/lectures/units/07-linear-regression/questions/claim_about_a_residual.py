from grader.authoring.kit import signed, tidy

TOPIC = "residuals-and-significance"
USE = "exam"


def generate(rng):
    a, b, x = rng.randint(50, 90), rng.choice([-2.5, -1.5, 1.5, 2.5, 3.5]), rng.randrange(4, 16, 2)
    residual, sign = rng.choice([-4, -3, -2, 2, 3, 4]), rng.choice(["positive", "negative"])
    y = a + b * x + residual
    return {
        "kind": "true-false",
        "prompt": rf"Under the model \(\hat y = {a} {signed(b)}x\), the point \(({x}, {tidy(y)})\) "
        f"has a {sign} residual (actual minus predicted).",
        "answer": (residual > 0) == (sign == "positive"),
        "explanation": f"The prediction is {tidy(a + b * x)}, so the residual is {tidy(y)} − "
        f"{tidy(a + b * x)} = {residual}.",
        "inputs": {"a": a, "b": b, "x": x, "y": y},
    }
