from grader.authoring.kit import table, tidy

TOPIC = "baselines"


def generate(rng):
    what = rng.choice(["a ward's daily admissions", "oven times in minutes", "noise in decibels"])
    mean, gaps = rng.randint(35, 70), rng.sample(range(-8, 9), 4)
    y, errors = [mean + g for g in [*gaps, -sum(gaps)]], rng.choices(range(-4, 5), k=5)
    y_hat = [a - e for a, e in zip(y, errors, strict=True)]
    sse, sst = sum(e * e for e in errors), sum((a - mean) ** 2 for a in y)
    data = table(["Row", *range(1, 6)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its relative squared error (RSE), "
        "against predicting the mean of the actual values?",
        "answer": sse / sst,
        "decimals": 3,
        "mistakes": [
            ("R² for RSE", 1 - sse / sst, "That is R². The RSE is the ratio itself."),
            ("MSE for RSE", sse / 5, "That is the MSE. Divide it by the MSE of the mean."),
            ("root of the RSE", (sse / sst) ** 0.5, "The RSE takes no square root."),
        ],
        "explanation": f"The errors are {tidy(errors)}, and their squares sum to {sse}. Predicting "
        f"the mean, {mean}, gives errors of {tidy(a - mean for a in y)}, whose squares sum to "
        f"{sst}. RSE = {sse} / {sst} = {tidy(sse / sst, 3)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
