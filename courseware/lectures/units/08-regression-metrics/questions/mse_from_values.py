from grader.authoring.kit import table, tidy

TOPIC = "squared-error"


def generate(rng):
    what = rng.choice(["journey times in minutes", "taxi fares in euros", "harvests in tonnes"])
    y = rng.sample(range(12, 60), n := rng.randint(4, 6))
    errors = rng.choices(range(-6, 7), k=n)
    y_hat, sse = [y[i] - errors[i] for i in range(n)], sum(e * e for e in errors)
    data = table(["Row", *range(1, n + 1)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its mean squared error (MSE)?",
        "answer": sse / n,
        "decimals": 2,
        "mistakes": [
            ("RMSE for MSE", (sse / n) ** 0.5, "That is the RMSE. The MSE takes no square root."),
            ("sum for MSE", sse, f"That is the sum of the squares. Divide it by the {n} rows."),
            ("n − 1 for n", sse / (n - 1), f"You divided by {n - 1}. The MSE is a mean of {n}."),
        ],
        "explanation": f"The errors, actual minus predicted, are {tidy(errors)}. Their squares, "
        f"{tidy(e * e for e in errors)}, sum to {sse}. MSE = {sse} / {n} = {tidy(sse / n, 2)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
