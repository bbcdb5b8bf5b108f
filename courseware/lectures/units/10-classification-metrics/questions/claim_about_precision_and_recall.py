from grader.authoring.kit import table, tidy

TOPIC = "precision-recall"
USE = "exam"


def generate(rng):
    tp, fp, fn, tn = rng.randint(20, 90), *rng.sample(range(3, 45), 2), rng.randint(60, 200)
    rows = [["Actual faulty", tp, fn], ["Actual sound", fp, tn]]
    matrix = table(["", "Predicted faulty", "Predicted sound"], rows)
    scores = {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}
    high, low = rng.sample(list(scores), 2)
    return {
        "kind": "true-false",
        "prompt": f"A classifier's positive class is *faulty*.{matrix}"
        f"Its {high} is higher than its {low}.",
        "answer": scores[high] > scores[low],
        "explanation": f"Precision is {tp} / {tp + fp} = {tidy(scores['precision'], 3)}, and "
        f"recall is {tp} / {tp + fn} = {tidy(scores['recall'], 3)}.",
        "inputs": {"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }
