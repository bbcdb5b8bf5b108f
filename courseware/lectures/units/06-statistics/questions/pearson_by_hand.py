from grader.authoring.kit import table, tidy

TOPIC = "covariance-and-correlation"


def generate(rng):
    names = rng.choice([("Hours of sun", "Hires"), ("Dose (mg)", "Pulse"), ("Staff", "Calls")])
    dx, dy = ([*d, -sum(d)] for d in (rng.sample(range(-3, 4), 4), rng.sample(range(-5, 6), 4)))
    mean_x, mean_y = rng.randint(7, 9), rng.randint(60, 80)
    x, y = [mean_x + d for d in dx], [mean_y + d for d in dy]
    sxy = sum(a * b for a, b in zip(dx, dy, strict=True))
    sxx, syy = sum(d * d for d in dx), sum(d * d for d in dy)
    r = sxy / (sxx * syy) ** 0.5
    data = table(["Row", *range(1, 6)], [[names[0], *x], [names[1], *y]])
    return {
        "kind": "number",
        "prompt": f"Five rows are recorded.{data}What is Pearson's correlation of the variables?",
        "answer": r,
        "decimals": 2,
        "absolute": 0.011,  # leaves room for rounded standard deviations
        "mistakes": [
            ("covariance for correlation", sxy / 5, "Divide by both standard deviations."),
            ("n and n − 1 mixed", r * 4 / 5, "Use one divisor for covariance and deviations."),
        ],
        "explanation": f"The deviations from the means are {tidy(dx)} and {tidy(dy)}. Their "
        f"products sum to {sxy}, and their squares to {sxx} and {syy}. So "
        rf"\(r = {sxy} / \sqrt{{{sxx} \times {syy}}} = {tidy(r, 2)}\).",
        "inputs": {"x": x, "y": y},
    }
