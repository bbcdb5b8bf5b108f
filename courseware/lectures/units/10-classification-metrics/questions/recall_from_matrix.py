from grader.authoring.kit import table, tidy

TOPIC = "precision-recall"


def generate(rng):
    pos, neg = rng.choice([("ill", "healthy"), ("faulty", "sound"), ("malignant", "benign")])
    tp, fp, fn, tn = rng.randint(20, 90), *rng.sample(range(3, 40), 2), rng.randint(60, 200)
    rows, n = [[f"Actual {neg}", tn, fp], [f"Actual {pos}", fn, tp]], tp + fp + fn + tn
    matrix = table(["", f"Predicted {neg}", f"Predicted {pos}"], rows)
    return {
        "kind": "number",
        "prompt": f"A classifier's positive class is *{pos}*.{matrix}What is its recall?",
        "answer": tp / (tp + fn),
        "decimals": 3,
        "mistakes": [
            ("precision for recall", tp / (tp + fp), f"Divide by all that are *actually* {pos}."),
            ("accuracy for recall", (tp + tn) / n, f"Look only at the cases that are {pos}."),
            ("wrong positive class", tn / (tn + fp), f"That is the recall for *{neg}*."),
        ],
        "explanation": f"Of {tp + fn} {pos} cases it finds TP = {tp} and misses FN = {fn}. "
        f"Recall = TP / (TP + FN) = {tp} / {tp + fn} = {tidy(tp / (tp + fn), 3)}.",
        "inputs": {"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }
