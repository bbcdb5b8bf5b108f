from grader.authoring.kit import tidy

TOPIC = "baselines"


def generate(rng):
    what = rng.choice(["Daily table bookings", "Repair times in hours", "Parcel weights in kg"])
    train, test = rng.sample(range(10, 30), 5), rng.sample(range(10, 30), 4)
    train[0] += -sum(train) % 5
    mean, test_mean = sum(train) // 5, sum(test) / 4
    sse = sum((a - mean) ** 2 for a in test)
    peeked = sum((a - test_mean) ** 2 for a in test) / 4
    return {
        "kind": "number",
        "prompt": f"{what} are {tidy(train)} in the training set and {tidy(test)} in the test set. "
        "A baseline learns the constant with the lowest training MSE. What is its test MSE?",
        "answer": sse / 4,
        "decimals": 2,
        "mistakes": [
            ("test mean used", peeked, "A baseline learns from the training rows, like any model."),
            ("sum for MSE", sse, "That is the sum of the squares. Divide it by the 4 test rows."),
        ],
        "explanation": f"The best constant is the training mean, {mean}. Its test errors are "
        f"{tidy(a - mean for a in test)}, so MSE = {sse} / 4 = {tidy(sse / 4)}.",
        "inputs": {"train": train, "test": test},
    }
