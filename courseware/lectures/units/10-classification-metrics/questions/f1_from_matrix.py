from grader.authoring.kit import table, tidy

TOPIC = "f1-score"


def generate(rng):
    pos, neg = rng.choice([("cracked", "intact"), ("abusive", "civil"), ("urgent", "routine")])
    tp, fp, fn, tn = rng.randint(15, 60), *rng.sample(range(2, 50), 2), rng.randint(60, 200)
    rows = [[f"Predicted {pos}", tp, fp], [f"Predicted {neg}", fn, tn]]
    matrix = table(["", f"Actual {pos}", f"Actual {neg}"], rows)
    p, r = tp / (tp + fp), tp / (tp + fn)
    return {
        "kind": "number",
        "prompt": f"A classifier's positive class is *{pos}*.{matrix}What is its F1 score?",
        "answer": (f1 := 2 * p * r / (p + r)),
        "decimals": 3,
        "absolute": 0.002,  # leaves room for rounding at each step
        "mistakes": [
            ("arithmetic mean for F1", (p + r) / 2, "Use the harmonic mean, 2PR / (P + R)."),
            ("factor of 2 left out", f1 / 2, "That is half of F1, which is 2PR / (P + R)."),
        ],
        "explanation": f"Precision is P = {tp} / {tp + fp} = {tidy(p)} and recall is R = {tp} / "
        f"{tp + fn} = {tidy(r)}. Their harmonic mean is F1 = 2PR / (P + R) = {tidy(f1, 3)}.",
        "inputs": {"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }
