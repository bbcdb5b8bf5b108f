from grader.authoring.kit import tidy

TOPIC = "imbalance"


def generate(rng):
    things, pos = rng.choice([("people", "infected"), ("bags", "unsafe"), ("logins", "hostile")])
    rare, recall, alarms = rng.randrange(100, 600, 100), rng.randint(75, 98), rng.randint(2, 12)
    tp, fp = rare * recall // 100, (10000 - rare) * alarms // 100
    return {
        "kind": "number",
        "prompt": f"Of 10,000 {things}, {rare} are {pos}, the positive class. A test flags "
        f"{recall}% of those, and {alarms}% of the others. What is its precision?",
        "answer": tp / (tp + fp),
        "decimals": 3,
        "mistakes": [
            ("recall for precision", recall / 100, "That is the recall. Count the false alarms."),
            ("class sizes ignored", recall / (recall + alarms), "Turn each rate into a count."),
            ("accuracy for precision", 1 - (fp + rare - tp) / 10000, "Use only the flagged cases."),
        ],
        "explanation": f"TP = {recall}% of {rare} = {tp}, and FP = {alarms}% of {10000 - rare} = "
        f"{fp}. Precision = {tp} / {tp + fp} = {tidy(tp / (tp + fp), 3)}. A small share of a large "
        "class makes many false alarms.",
        "inputs": {"rare": rare, "recall": recall, "alarms": alarms},
    }
