from grader.authoring.kit import table, tidy

TOPIC = "r-squared"
USE = "exam"


def generate(rng):
    mean, gaps = rng.randint(25, 60), rng.sample(range(-5, 6), 3)
    y, errors = [mean + g for g in [*gaps, -sum(gaps)]], rng.choices(range(-6, 7), k=4)
    y_hat = [a - e for a, e in zip(y, errors, strict=True)]
    sse, sst = sum(e * e for e in errors), sum((a - mean) ** 2 for a in y)
    if sse == sst:
        return None
    sign = rng.choice(["positive", "negative"])
    data = table(["Row", *range(1, 5)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "true-false",
        "prompt": f"A model makes these predictions.{data}Its R² on these rows is {sign}.",
        "answer": (sse < sst) == (sign == "positive"),
        "explanation": f"The model's squared errors sum to {sse}, and those of the mean, {mean}, "
        f"to {sst}. So R² = 1 − {sse} / {sst} = {tidy(1 - sse / sst, 3)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
