from grader.authoring.kit import tidy

TOPIC = "imbalance"


def generate(rng):
    things, pos = rng.choice(
        [("payments", "fraudulent"), ("pumps", "failing"), ("scans", "abnormal")]
    )
    n, rare = rng.choice([500, 1000]), rng.randint(15, 60)
    tp, fp = rng.randint(rare // 2, rare - 2), rng.randint(5, 60)
    accuracy, baseline = (n - fp - rare + tp) / n, (n - rare) / n
    parts = [
        {
            "name": "base",
            "prompt": "What is the accuracy of a baseline that flags nothing?",
            "answer": baseline,
            "mistakes": [("error rate for accuracy", rare / n, "That is the share it gets wrong.")],
            "explanation": f"It gets every negative right: {n - rare} / {n} = {tidy(baseline)}.",
        },
        {
            "name": "model",
            "prompt": "What is the model's accuracy?",
            "answer": accuracy,
            "mistakes": [
                ("misses left out", 1 - fp / n, f"The {rare - tp} that it misses are errors too."),
                ("false alarms left out", 1 - (rare - tp) / n, "False alarms are errors too."),
            ],
            "explanation": f"It makes {rare - tp} misses and {fp} false alarms, so its accuracy is "
            f"1 − {rare - tp + fp} / {n} = {tidy(accuracy)}.",
        },
        {
            "prompt": "What is the model's recall?",
            "answer": tp / rare,
            "mistakes": [
                ("precision for recall", tp / (tp + fp), f"Divide by all {rare} positives.")
            ],
            "explanation": f"{tp} / {rare} = {tidy(tp / rare, 3)}, and the baseline's is 0. "
            f"Accuracy, {tidy(accuracy)} against {tidy(baseline)}, hides that difference.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"Of {n} {things}, {rare} are {pos}, the positive class. A model flags {tp} of "
        f"those, and also flags {fp} of the others.",
        "parts": [{"kind": "number", "decimals": 3} | part for part in parts],
        "inputs": {"n": n, "rare": rare, "tp": tp, "fp": fp},
    }
