TOPIC = "train-test-split"
CASES = [
    ("loans", "defaulted"),
    ("messages", "are spam"),
    ("welds", "are faulty"),
    ("orders", "were returned"),
]


def generate(rng):
    things, positive = rng.choice(CASES)
    n, share = 20 * rng.randint(20, 150), rng.choice([70, 70, 70, 75, 80])
    rare = 20 * rng.randint(2, n // 80)
    train, held = n * share // 100, rare * (100 - share) // 100
    first = {
        "name": "train",
        "kind": "number",
        "prompt": f"How many {things} are in the training set?",
        "answer": train,
        "mistakes": [("training and test swapped", n - train, f"Training takes the {share}%.")],
        "explanation": f"{n} × {share / 100} = {train}.",
    }
    second = {
        "kind": "number",
        "prompt": "How many are in the test set?",
        "answer": n - train,
        "follow": f"{n} - train",
        "mistakes": [("training and test swapped", train, f"Testing takes the {100 - share}%.")],
        "explanation": f"The rest: {n} − {train} = {n - train}.",
    }
    third = {
        "kind": "number",
        "prompt": f"How many of the {things} in the test set {positive}?",
        "answer": held,
        "mistakes": [
            ("training and test swapped", rare - held, "That many go to the training set."),
            (
                "stratified read as balanced",
                (n - train) / 2,
                "Stratifying keeps the shares of the classes. It does not make them equal.",
            ),
        ],
        "explanation": (
            f"Each class is split in the same ratio: {100 - share}% of {rare} is {held}."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"Of {n} {things}, {rare} {positive}. They are split {share}/{100 - share} into a "
            "training and a test set, stratified by class."
        ),
        "parts": [first, second, third],
        "inputs": {"n": n, "rare": rare, "share": share},
    }
