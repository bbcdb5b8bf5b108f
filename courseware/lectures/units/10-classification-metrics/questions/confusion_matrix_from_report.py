TOPIC = "confusion-matrix"


def generate(rng):
    things, pos, neg = rng.choice(
        [("welds", "cracked", "sound"), ("reviews", "fake", "genuine"), ("eggs", "broken", "whole")]
    )
    n, tp, (fp, fn) = rng.randrange(200, 900, 50), rng.randint(20, 70), rng.sample(range(3, 30), 2)
    tn = n - tp - fp - fn
    return {
        "kind": "table",
        "prompt": f"Of {n} {things}, {tp + fn} are {pos}, the positive class. A model flags "
        f"{tp + fp} as {pos}, and is right about {tp} of those. Fill in the confusion matrix.",
        "rows": [f"Predicted {pos}", f"Predicted {neg}"],
        "columns": [f"Actual {pos}", f"Actual {neg}"],
        "answer": [[tp, fp], [fn, tn]],
        "mistakes": [
            ("FP and FN swapped", [[tp, fn], [fp, tn]], "The rows are the predictions here."),
            ("false alarms counted twice", [[tp, fp], [fn, tn + fp]], f"The cells must total {n}."),
        ],
        "explanation": f"TP = {tp}. The other flags are wrong: FP = {tp + fp} − {tp} = {fp}. "
        f"The other {pos} {things} are missed: FN = {tp + fn} − {tp} = {fn}. "
        f"That leaves TN = {n} − {tp + fp + fn} = {tn}.",
        "inputs": {"n": n, "positives": tp + fn, "flagged": tp + fp, "tp": tp},
    }
