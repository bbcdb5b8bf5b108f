from grader.authoring.kit import table, tidy

TOPIC = "precision-recall"


def generate(rng):
    pos, neg = rng.choice([("spam", "genuine"), ("fraud", "honest"), ("weed", "crop")])
    tp, fp, fn, tn = rng.randint(20, 90), *rng.sample(range(3, 40), 2), rng.randint(60, 200)
    rows, n = [[f"Actual {pos}", tp, fn], [f"Actual {neg}", fp, tn]], tp + fp + fn + tn
    matrix = table(["", f"Predicted {pos}", f"Predicted {neg}"], rows)
    return {
        "kind": "number",
        "prompt": f"A classifier's positive class is *{pos}*.{matrix}What is its precision?",
        "answer": tp / (tp + fp),
        "decimals": 3,
        "mistakes": [
            ("recall for precision", tp / (tp + fn), f"Divide by all that is *predicted* {pos}."),
            ("accuracy for precision", (tp + tn) / n, f"Look only at what is predicted {pos}."),
            ("wrong positive class", tn / (tn + fn), f"That is the precision for *{neg}*."),
        ],
        "explanation": f"It predicts {pos} {tp + fp} times: TP = {tp} rightly and FP = {fp} "
        f"wrongly. Precision = TP / (TP + FP) = {tp} / {tp + fp} = {tidy(tp / (tp + fp), 3)}.",
        "inputs": {"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }
