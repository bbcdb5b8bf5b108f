TOPIC = "resampling-classes"


def generate(rng):
    rare, common = rng.randrange(30, 200, 5), rng.randrange(900, 4000, 100)
    what = rng.choice(["fraudulent payments", "faulty parts", "cancelled contracts"])
    sizes = {"oversampling": 2 * common, "undersampling": 2 * rare}
    method, other = rng.sample(list(sizes), 2)
    changed = "rare class grows" if method == "oversampling" else "common class shrinks"
    return {
        "kind": "number",
        "prompt": f"A training set has {rare} {what} and {common} other rows. Random {method} "
        "makes the two classes equal in size. How many rows does the set then have?",
        "answer": sizes[method],
        "mistakes": [
            ("over- and undersampling swapped", sizes[other], f"That is what {other} gives."),
            ("one class only", sizes[method] // 2, "That is the size of each class. Count both."),
        ],
        "explanation": f"The {changed} to {sizes[method] // 2} rows, to match the other. That "
        f"makes {sizes[method]} in all.",
        "inputs": {"rare": rare, "common": common},
    }
