from grader.authoring.kit import table, tidy

TOPIC = "r-squared"


def generate(rng):
    what = rng.choice(["weekly sales of a sofa", "ferry delays in minutes", "solar output in kWh"])
    mean, gaps = rng.randint(35, 60), rng.sample(range(-9, 10), 4)
    y, errors = [mean + g for g in [*gaps, -sum(gaps)]], rng.choices(range(-4, 5), k=5)
    y_hat = [a - e for a, e in zip(y, errors, strict=True)]
    sse, sst = sum(e * e for e in errors), sum((a - mean) ** 2 for a in y)
    mse, base = sse / 5, sst / 5
    data = table(["Row", *range(1, 6)], [["Actual", *y], ["Predicted", *y_hat]])
    number = {"kind": "number", "decimals": 2}
    parts = [
        {
            "name": "mse",
            "prompt": "What is the model's MSE?",
            "answer": mse,
            "mistakes": [
                ("sum for MSE", sse, "That is the sum of the squares. Divide it by 5."),
                ("RMSE for MSE", mse**0.5, "That is the RMSE. The MSE takes no square root."),
                ("n − 1 for n", sse / 4, "The MSE is a plain mean: divide by 5, not 4."),
            ],
            "explanation": f"The errors are {tidy(errors)}. Their squares sum to {sse}, and "
            f"{sse} / 5 = {tidy(mse)}.",
        },
        {
            "prompt": "What is its RMSE?",
            "answer": mse**0.5,
            "follow": "sqrt(mse)",
            "explanation": rf"\(\sqrt{{{tidy(mse)}}} = {tidy(mse**0.5, 2)}\).",
        },
        {
            "name": "base",
            "prompt": "A baseline predicts the mean of the actual values. What is its MSE?",
            "answer": base,
            "mistakes": [
                ("sum for MSE", sst, "That is the sum of the squares. Divide it by 5."),
                ("n − 1 for n", sst / 4, "That is the sample variance. An MSE divides by n."),
            ],
            "explanation": f"The mean is {mean}, so its errors are {tidy(a - mean for a in y)}. "
            f"Their squares sum to {sst}, and {sst} / 5 = {tidy(base)}.",
        },
        {
            "prompt": "What is the model's R²?",
            "answer": 1 - mse / base,
            "follow": "1 - mse / base",
            "mistakes": [("RSE for R²", mse / base, "That is the RSE. Take it from 1.")],
            "explanation": f"R² = 1 − {tidy(mse)} / {tidy(base)} = {tidy(1 - mse / base, 2)}.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"A model predicts {what}.{data}",
        "parts": [number | part for part in parts],
        "inputs": {"y": y, "y_hat": y_hat},
    }
