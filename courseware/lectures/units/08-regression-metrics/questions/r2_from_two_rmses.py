from grader.authoring.kit import tidy

TOPIC = "r-squared"


def generate(rng):
    what = rng.choice(["rents in euros", "flight times in minutes", "river flows in m³/s"])
    base = rng.randint(12, 60)
    model = rng.randint(base // 3, base * 3 // 2)
    r2 = 1 - model**2 / base**2
    return {
        "kind": "number",
        "prompt": f"A model of {what} has an RMSE of {model} on a test set. Predicting the mean of "
        f"the test targets has an RMSE of {base}. What is the model's R² on that set?",
        "answer": r2,
        "decimals": 2,
        "accept": [1 - float(tidy(model / base, d)) ** 2 for d in (2, 3)],
        "mistakes": [
            ("RMSE for MSE", 1 - model / base, "R² compares squared errors. Square each RMSE."),
            ("RSE for R²", 1 - r2, "That is the relative squared error. Take it from 1."),
        ],
        "explanation": f"Squaring gives MSEs of {model**2} and {base**2}, so R² = 1 − {model**2} / "
        f"{base**2} = {tidy(r2, 2)}. The model is {'better' if r2 > 0 else 'worse'} than the mean.",
        "inputs": {"model": model, "base": base},
    }
