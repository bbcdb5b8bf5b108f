from grader.authoring.kit import table, tidy

TOPIC = "baselines"


def generate(rng):
    what = rng.choice(["parcels on a round", "call lengths in minutes", "daily bicycle hires"])
    mean, gaps = rng.randint(35, 70), rng.sample(range(-9, 10), 4)
    y, errors = [mean + g for g in [*gaps, -sum(gaps)]], rng.choices(range(-4, 5), k=5)
    y_hat = [a - e for a, e in zip(y, errors, strict=True)]
    model, base = sum(map(abs, errors)), sum(abs(a - mean) for a in y)
    rse = sum(e * e for e in errors) / sum((a - mean) ** 2 for a in y)
    data = table(["Row", *range(1, 6)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its relative absolute error (RAE), "
        "against predicting the mean of the actual values?",
        "answer": model / base,
        "decimals": 3,
        "mistakes": [
            ("MAE for RAE", model / 5, "That is the MAE. Divide it by the MAE of the mean."),
            ("RSE for RAE", rse, "You squared the errors. The RAE uses their absolute values."),
            ("divided by the total", model / sum(y), "Divide by the distances from the mean."),
        ],
        "explanation": f"The errors are {tidy(errors)}, and their sizes sum to {model}. Predicting "
        f"the mean, {mean}, misses by {tidy(abs(a - mean) for a in y)}, or {base} in all. "
        f"RAE = {model} / {base} = {tidy(model / base, 3)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
