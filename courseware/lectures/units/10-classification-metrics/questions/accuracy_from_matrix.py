from grader.authoring.kit import table, tidy

TOPIC = "confusion-matrix"


def generate(rng):
    pos, neg = rng.choice([("late", "on time"), ("ripe", "unripe"), ("spam", "genuine")])
    tp, fp, fn, tn = rng.randint(20, 90), *rng.sample(range(3, 30), 2), rng.randint(40, 160)
    rows, n = [[f"Actual {pos}", tp, fn], [f"Actual {neg}", fp, tn]], tp + fp + fn + tn
    matrix = table(["", f"Predicted {pos}", f"Predicted {neg}"], rows)
    return {
        "kind": "number",
        "prompt": f"A classifier's positive class is *{pos}*.{matrix}What is its accuracy?",
        "answer": (tp + tn) / n,
        "decimals": 3,
        "mistakes": [
            ("error rate for accuracy", (fp + fn) / n, "That is the share that it gets wrong."),
            ("true negatives left out", tp / n, f"The {tn} true negatives are right too."),
            ("precision for accuracy", tp / (tp + fp), "That is precision. Use all four cells."),
            ("recall for accuracy", tp / (tp + fn), "That is recall. Use all four cells."),
        ],
        "explanation": f"It is right where prediction and actual class agree: {tp} + {tn} of the "
        f"{n} cases. Accuracy = {tp + tn} / {n} = {tidy((tp + tn) / n, 3)}.",
        "inputs": {"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }
