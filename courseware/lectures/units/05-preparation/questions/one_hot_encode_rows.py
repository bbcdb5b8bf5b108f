from grader.authoring.kit import tidy

TOPIC = "encoding-categories"
FEATURES = {
    "fuel": ["diesel", "electric", "hybrid", "petrol"],
    "payment": ["card", "cash", "transfer", "voucher"],
    "soil": ["chalk", "clay", "peat", "sand"],
}


def generate(rng):
    feature, names = rng.choice(list(FEATURES.items()))
    values = rng.choices(names, k=4)
    return {
        "kind": "table",
        "prompt": f"In rows 1 to 4, the feature *{feature}* is {tidy(values)}. Fill in its one-hot "
        "encoding, with a number in every cell.",
        "rows": [f"Row {i}" for i in range(1, 5)],
        "columns": names,
        "answer": [[int(value == name) for name in names] for value in values],
        "scoring": "all",
        "explanation": "Each row has a 1 under its own category and 0 elsewhere. So the 1s are in "
        f"columns {tidy(names.index(value) + 1 for value in values)}.",
        "inputs": {"values": values},
    }
