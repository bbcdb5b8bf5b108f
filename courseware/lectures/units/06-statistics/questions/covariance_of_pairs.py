from grader.authoring.kit import table, tidy

TOPIC = "covariance-and-correlation"


def generate(rng):
    names = rng.choice([("Rain (mm)", "Visitors"), ("Price (€)", "Sales"), ("Age", "Errors")])
    dx, dy = ([*d, -sum(d)] for d in (rng.sample(range(-4, 5), 4), rng.sample(range(-5, 6), 4)))
    mean_x, mean_y = rng.randint(20, 35), rng.randint(20, 50)
    x, y = [mean_x + d for d in dx], [mean_y + d for d in dy]
    products = [a * b for a, b in zip(dx, dy, strict=True)]
    data = table(["Row", *range(1, 6)], [[names[0], *x], [names[1], *y]])
    return {
        "kind": "number",
        "prompt": f"Five rows are recorded.{data}What is the covariance, dividing by n?",
        "answer": (total := sum(products)) / 5,
        "decimals": 1,
        "mistakes": [
            ("n − 1 for n", total / 4, "That is the sample covariance. Divide by 5 here."),
            ("sum for mean", total, "That is the sum of the products. Divide it by 5."),
        ],
        "explanation": f"The means are {mean_x} and {mean_y}. The products of the deviations are "
        f"{tidy(products)}, so the covariance is {total} / 5 = {tidy(total / 5)}.",
        "inputs": {"x": x, "y": y},
    }
