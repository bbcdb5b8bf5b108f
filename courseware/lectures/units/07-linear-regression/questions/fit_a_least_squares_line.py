from grader.authoring.kit import table, tidy

TOPIC = "least-squares"


def generate(rng):
    what = rng.choice(["fertiliser and yield", "adverts and orders", "load and stretch"])
    start, step, trend = rng.randint(1, 6), rng.randint(1, 2), rng.randint(2, 5)
    x = [start + step * i for i in range(5)]
    y = [8 + trend * a + rng.randint(-4, 4) for a in x]
    y[2] += -sum(y) % 5
    mean_x, mean_y = x[2], sum(y) // 5
    sxy = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y, strict=True))
    sxx, syy = sum((a - mean_x) ** 2 for a in x), sum((b - mean_y) ** 2 for b in y)
    slope = sxy / sxx
    intercept = mean_y - slope * mean_x
    parts = [
        {
            "name": "slope",
            "prompt": "What is its slope?",
            "answer": slope,
            "mistakes": [
                ("x and y swapped", sxy / syy, "Divide by the squared deviations of x, not of y."),
                ("ratio of the means", mean_y / mean_x, "The line need not pass through (0, 0)."),
            ],
            "explanation": f"The means are {mean_x} and {mean_y}. The products of the deviations "
            f"sum to {sxy}, and the squared deviations of x to {sxx}. "
            f"The slope is {sxy} / {sxx} = {tidy(slope)}.",
        },
        {
            "prompt": "What is its intercept?",
            "answer": intercept,
            "follow": f"{mean_y} - slope * {mean_x}",
            "mistakes": [("sign reversed", mean_y + slope * mean_x, "Subtract slope × mean of x.")],
            "explanation": f"The line passes through the means, so the intercept is {mean_y} − "
            f"{tidy(slope)} × {mean_x} = {tidy(intercept)}.",
        },
    ]
    data = table(["Trial", *range(1, 6)], [["x", *x], ["y", *y]])
    return {
        "kind": "parts",
        "prompt": f"Five trials record {what}, as x and y.{data}Fit the least-squares line that "
        "predicts y from x.",
        "parts": [{"kind": "number", "decimals": 2} | part for part in parts],
        "inputs": {"x": x, "y": y},
    }
