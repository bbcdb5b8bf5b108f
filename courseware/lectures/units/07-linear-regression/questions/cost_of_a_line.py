from grader.authoring.kit import table, tidy

TOPIC = "cost-and-gradient-descent"
FORMS = {1: "", 4: r"\frac{1}{n}", 8: r"\frac{1}{2n}"}


def generate(rng):
    a, b, x = rng.randint(2, 9), rng.randint(2, 5), sorted(rng.sample(range(1, 9), 4))
    residuals, divisor = rng.choices(range(-4, 5), k=4), rng.choice(list(FORMS))
    y, sse = [a + b * x[i] + residuals[i] for i in range(4)], sum(e * e for e in residuals)
    data = table(["Point", *range(1, 5)], [["x", *x], ["y", *y]])
    return {
        "kind": "number",
        "prompt": rf"The line \(\hat y = {a} + {b}x\) is tried on these points.{data}"
        rf"What is its cost \(J = {FORMS[divisor]}\sum (y_i - \hat y_i)^2\)?",
        "answer": sse / divisor,
        "decimals": 2,
        "mistakes": [
            ("another form of the cost", sse / other, "Check the factor in front of the sum.")
            for other in FORMS
            if other != divisor
        ],
        "explanation": f"The predictions are {tidy(a + b * v for v in x)} and the residuals "
        f"{tidy(residuals)}. Their squares sum to {sse}, so with n = 4, J = {tidy(sse / divisor)}.",
        "inputs": {"a": a, "b": b, "x": x, "y": y},
    }
