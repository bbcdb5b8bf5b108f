from grader.authoring.kit import table, tidy

TOPIC = "choosing-classification-metrics"


def generate(rng):
    what = rng.choice(["leaking pipes", "failing bearings", "false insurance claims"])
    alarm, miss = rng.choice([10, 20, 30, 50]), rng.randrange(40, 200, 20)
    fps, fns = sorted(rng.sample(range(2, 70), 3)), sorted(rng.sample(range(2, 25), 3))[::-1]
    errors = rng.sample(list(zip(fps, fns, strict=True)), 3)
    rows = [[f"Model {name}", *pair] for name, pair in zip("ABC", errors, strict=True)]
    costs = {name: fp * alarm + fn * miss for name, fp, fn in rows}
    if len(set(costs.values())) < 3:
        return None
    data = table(["", "False positives", "False negatives"], rows)
    steps = [f"- {k}: {fp} × {alarm} + {fn} × {miss} = €{tidy(costs[k])}" for k, fp, fn in rows]
    return {
        "kind": "choice",
        "prompt": f"Three models look for {what}, the positive class, in the same data. A false "
        f"alarm costs €{alarm} and a miss €{miss}.{data}Whose errors cost least?",
        "options": [{"text": k, "right": cost == min(costs.values())} for k, cost in costs.items()],
        "shuffle": False,
        "explanation": "Accuracy counts all errors alike. Weight each by its cost instead:\n\n"
        + "\n".join(steps),
        "inputs": {"alarm": alarm, "miss": miss, "errors": errors},
    }
