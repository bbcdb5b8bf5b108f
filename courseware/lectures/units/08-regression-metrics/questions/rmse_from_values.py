from grader.authoring.kit import table, tidy

TOPIC = "squared-error"


def generate(rng):
    what = rng.choice(["daily electricity use in kWh", "repair times in hours", "wind in km/h"])
    y = rng.sample(range(12, 60), n := rng.randint(4, 5))
    errors = rng.choices(range(-8, 9), k=n)
    y_hat, mse = [y[i] - errors[i] for i in range(n)], sum(e * e for e in errors) / n
    data = table(["Row", *range(1, n + 1)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its root mean squared error (RMSE)?",
        "answer": mse**0.5,
        "decimals": 2,
        "mistakes": [
            ("MSE for RMSE", mse, "That is the MSE. Finish by taking its square root."),
            ("root of the sum", (mse * n) ** 0.5, f"Divide by {n} before you take the root."),
            ("n − 1 for n", (mse * n / (n - 1)) ** 0.5, f"Divide by all {n} rows, not {n - 1}."),
        ],
        "explanation": f"The errors are {tidy(errors)}. Their squares sum to {tidy(mse * n)}, so "
        rf"the MSE is {tidy(mse)} and the RMSE is \(\sqrt{{{tidy(mse)}}} = {tidy(mse**0.5, 2)}\).",
        "inputs": {"y": y, "y_hat": y_hat},
    }
