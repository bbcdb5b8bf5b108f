from grader.authoring.kit import table, tidy

TOPIC = "absolute-error"


def generate(rng):
    what = rng.choice(["waiting times in minutes", "a bakery's daily orders", "rainfall in mm"])
    y = rng.sample(range(12, 80), n := rng.randint(4, 6))
    errors = rng.choices(range(-9, 10), k=n)
    y_hat, total = [y[i] - errors[i] for i in range(n)], sum(map(abs, errors))
    data = table(["Row", *range(1, n + 1)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "number",
        "prompt": f"A model predicts {what}.{data}What is its mean absolute error (MAE)?",
        "answer": total / n,
        "decimals": 2,
        "mistakes": [
            ("signs kept", sum(errors) / n, "Your errors cancelled. Drop their signs first."),
            ("sum for MAE", total, f"That is the total error. Divide it by the {n} rows."),
            ("MSE for MAE", sum(e * e for e in errors) / n, "That is the MSE. Do not square."),
        ],
        "explanation": f"The errors are {tidy(errors)}. Without their signs they sum to {total}, "
        f"so MAE = {total} / {n} = {tidy(total / n, 2)}.",
        "inputs": {"y": y, "y_hat": y_hat},
    }
