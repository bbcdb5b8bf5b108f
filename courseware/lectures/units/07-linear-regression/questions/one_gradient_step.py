from grader.authoring.kit import table, tidy

TOPIC = "cost-and-gradient-descent"


def generate(rng):
    a, b, rate = rng.randint(1, 4), rng.randint(2, 4), rng.choice([0.01, 0.02, 0.04])
    x, errors = sorted(rng.sample(range(1, 7), 4)), rng.choices(range(-4, 4), k=4)
    y = [a + b * x[i] - errors[i] for i in range(4)]
    weighted = sum(e * v for e, v in zip(errors, x, strict=True))
    g0, g1 = sum(errors) / 2, weighted / 2
    parts = [
        {
            "name": "g",
            "prompt": r"What is \(\partial J / \partial \theta_1\) at the start?",
            "answer": g1,
            "decimals": 1,
            "mistakes": [
                ("sign reversed", -g1, "The derivative uses predicted minus actual."),
                ("factor of 2 left out", g1 / 2, "This cost has no ½ to cancel the square's 2."),
                ("sum for mean", g1 * 4, "This cost is a mean. Divide by n = 4."),
            ],
            "explanation": rf"The errors \(\hat y - y\) are {tidy(errors)}. Each times its x, they "
            f"sum to {weighted}, so the derivative is (2 / 4) × ({weighted}) = {tidy(g1)}.",
        },
        {
            "prompt": r"What is \(\theta_1\) after the step?",
            "answer": b - rate * g1,
            "follow": f"{b} - {rate} * g",
            "mistakes": [("step uphill", b + rate * g1, "Subtract the gradient to go downhill.")],
            "explanation": f"{b} − {rate} × ({tidy(g1)}) = {tidy(b - rate * g1)}.",
        },
        {
            "prompt": r"What is \(\theta_0\) after the same step?",
            "answer": a - rate * g0,
            "mistakes": [("step uphill", a + rate * g0, "Subtract the gradient to go downhill.")],
            "explanation": f"Its derivative is (2 / 4) × the sum of the errors = {tidy(g0)}, so it "
            f"becomes {a} − {rate} × ({tidy(g0)}) = {tidy(a - rate * g0)}.",
        },
    ]
    data = table(["Point", *range(1, 5)], [["x", *x], ["y", *y]])
    return {
        "kind": "parts",
        "prompt": r"Gradient descent fits \(\hat y = \theta_0 + \theta_1 x\) to these points, with "
        rf"the cost \(J = \frac{{1}}{{n}}\sum (\hat y_i - y_i)^2\).{data}It starts at "
        rf"\(\theta_0 = {a}\) and \(\theta_1 = {b}\), and updates both at once with a learning "
        f"rate of {rate}.",
        "parts": [{"kind": "number", "decimals": 3} | part for part in parts],
        "inputs": {"x": x, "y": y, "a": a, "b": b, "rate": rate},
    }
