from grader.authoring.kit import table, tidy

TOPIC = "r-squared"


def generate(rng):
    what = rng.choice(["journey times in minutes", "harvests in tonnes", "fuel use in litres"])
    mean, gaps = rng.randint(30, 60), rng.sample(range(-8, 9), 4)
    y, errors = [mean + g for g in [*gaps, -sum(gaps)]], rng.choices(range(-3, 4), k=5)
    y_hat = [a - e for a, e in zip(y, errors, strict=True)]
    sse, sst = sum(e * e for e in errors), sum((a - mean) ** 2 for a in y)
    data = table(["Row", *range(1, 6)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its R² (coefficient of determination)?",
        "answer": 1 - sse / sst,
        "decimals": 3,
        "mistakes": [
            ("RSE for R²", sse / sst, "That is the share left unexplained. Take it from 1."),
            ("mean over sum", 1 - sse / 5 / sst, "Divide a sum by a sum, or a mean by a mean."),
        ],
        "explanation": f"The errors, {tidy(errors)}, have squares that sum to {sse}. Predicting "
        f"the mean, {mean}, would give {sst}. R² = 1 − {sse} / {sst} = {tidy(1 - sse / sst, 3)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
