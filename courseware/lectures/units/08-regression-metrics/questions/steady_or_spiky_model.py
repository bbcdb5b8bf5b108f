from grader.authoring.kit import table, tidy

TOPIC = "choosing-regression-metrics"


def generate(rng):
    steady = [rng.choice([-1, 1]) * rng.randint(2, 5) for _ in range(5)]
    spiky = rng.sample(
        [*rng.choices(range(-1, 2), k=4), rng.choice([-1, 1]) * rng.randint(5, 18)], 5
    )
    errors = dict(zip("AB", rng.sample([steady, spiky], 2), strict=True))
    mae = {name: sum(map(abs, row)) / 5 for name, row in errors.items()}
    mse = {name: sum(e * e for e in row) / 5 for name, row in errors.items()}
    if mae["A"] == mae["B"] or mse["A"] == mse["B"]:
        return None
    best = (min(mae, key=mae.get), min(mse, key=mse.get))
    data = table(["Day", *range(1, 6)], [[f"Model {k}", *row] for k, row in errors.items()])
    return {
        "kind": "choice",
        "prompt": f"These are two models' errors in forecasting demand.{data}"
        "Which model is better by MAE, and which by MSE?",
        "options": [
            {"text": f"{a} by MAE, {b} by MSE", "right": (a, b) == best} for a in "AB" for b in "AB"
        ],
        "shuffle": False,
        "explanation": f"A has MAE {tidy(mae['A'])} and MSE {tidy(mse['A'])}. B has MAE "
        f"{tidy(mae['B'])} and MSE {tidy(mse['B'])}. Lower is better. The largest miss, "
        f"{max(map(abs, spiky))}, counts as {max(e * e for e in spiky)} once it is squared.",
        "inputs": {"a": errors["A"], "b": errors["B"]},
    }
