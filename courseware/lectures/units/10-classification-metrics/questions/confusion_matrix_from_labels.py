from grader.authoring.kit import table

TOPIC = "confusion-matrix"


def generate(rng):
    what = rng.choice(["spam", "a faulty part", "a late flight", "a cancelled booking"])
    tp, fp, fn, tn = rng.randint(2, 4), *rng.sample(range(1, 4), 2), rng.randint(1, 5)
    pairs = [(1, 1)] * tp + [(0, 1)] * fp + [(1, 0)] * fn + [(0, 0)] * tn
    y, y_hat = zip(*rng.sample(pairs, len(pairs)), strict=True)
    data = table(["Case", *range(1, len(y) + 1)], [["Actual", *y], ["Predicted", *y_hat]])
    return {
        "kind": "table",
        "prompt": f"The positive class, 1, is {what}.{data}Fill in the confusion matrix.",
        "rows": ["Actual 1", "Actual 0"],
        "columns": ["Predicted 1", "Predicted 0"],
        "answer": [[tp, fn], [fp, tn]],
        "mistakes": [
            ("FP and FN swapped", [[tp, fp], [fn, tn]], "The rows are the actual classes here."),
            ("classes swapped", [[tn, fp], [fn, tp]], "Class 1 comes first in this table."),
        ],
        "explanation": f"Of the {tp + fn} actual 1s, it predicts 1 for {tp} (TP) and 0 for {fn} "
        f"(FN). Of the {fp + tn} actual 0s, it predicts 1 for {fp} (FP) and 0 for {tn} (TN).",
        "inputs": {"y": y, "y_hat": y_hat},
    }
