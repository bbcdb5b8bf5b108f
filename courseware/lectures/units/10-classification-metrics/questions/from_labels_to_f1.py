from grader.authoring.kit import table, tidy

TOPIC = "f1-score"


def generate(rng):
    what = rng.choice(["a customer who leaves", "an infected leaf", "a forged signature"])
    tp, fp, fn, tn = rng.randint(2, 5), *rng.sample(range(1, 5), 2), rng.randint(1, 4)
    pairs = [(1, 1)] * tp + [(0, 1)] * fp + [(1, 0)] * fn + [(0, 0)] * tn
    n, p, r = len(pairs), tp / (tp + fp), tp / (tp + fn)
    y, y_hat = zip(*rng.sample(pairs, n), strict=True)
    data = table(["Case", *range(1, n + 1)], [["Actual", *y], ["Predicted", *y_hat]])
    counts = {
        "name": "c",
        "kind": "table",
        "prompt": "Fill in the confusion matrix.",
        "rows": ["Actual 1", "Actual 0"],
        "columns": ["Predicted 1", "Predicted 0"],
        "answer": [[tp, fn], [fp, tn]],
        "mistakes": [("FP and FN swapped", [[tp, fp], [fn, tn]], "Rows are actual classes here.")],
        "explanation": f"Counting the pairs gives TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.",
    }
    metrics = [
        {
            "prompt": "What is the accuracy?",
            "answer": (tp + tn) / n,
            "follow": "(c[0][0] + c[1][1]) / (c[0][0] + c[0][1] + c[1][0] + c[1][1])",
            "explanation": f"(TP + TN) / n = {tp + tn} / {n} = {tidy((tp + tn) / n, 3)}.",
        },
        {
            "name": "p",
            "prompt": "What is the precision?",
            "answer": p,
            "follow": "c[0][0] / (c[0][0] + c[1][0])",
            "mistakes": [("recall for precision", r, "Divide by the cases *predicted* as 1.")],
            "explanation": f"P = TP / (TP + FP) = {tp} / {tp + fp} = {tidy(p, 3)}.",
        },
        {
            "name": "r",
            "prompt": "What is the recall?",
            "answer": r,
            "follow": "c[0][0] / (c[0][0] + c[0][1])",
            "mistakes": [("precision for recall", p, "Divide by the cases that *are* 1.")],
            "explanation": f"R = TP / (TP + FN) = {tp} / {tp + fn} = {tidy(r, 3)}.",
        },
        {
            "prompt": "What is the F1 score?",
            "answer": 2 * p * r / (p + r),
            "absolute": 0.002,  # leaves room for rounding at each step
            "follow": "2 * p * r / (p + r)",
            "mistakes": [("arithmetic mean for F1", (p + r) / 2, "Use 2PR / (P + R).")],
            "explanation": f"2PR / (P + R) = 2TP / (2TP + FP + FN) = {2 * tp} / "
            f"{2 * tp + fp + fn} = {tidy(2 * p * r / (p + r), 3)}.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"A classifier is tested on {n} cases. The positive class, 1, is {what}.{data}",
        "parts": [counts, *({"kind": "number", "decimals": 3} | part for part in metrics)],
        "inputs": {"y": y, "y_hat": y_hat},
    }
