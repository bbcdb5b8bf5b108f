TOPIC = "cross-validation"
SETTINGS = ["depths of a tree", "strengths of a penalty", "degrees of a polynomial"]


def generate(rng):
    k, fold, tried = rng.choice([3, 4, 5, 6, 8, 10]), 5 * rng.randint(6, 60), rng.randint(3, 9)
    n = k * fold
    rows = {
        "kind": "number",
        "prompt": "On how many rows is each of those models trained?",
        "answer": n - fold,
        "mistakes": [
            ("validation fold for training rows", fold, "That is the one fold held out."),
            ("no fold held out", n, "One fold is kept back for validation each time."),
        ],
        "explanation": (
            f"A fold has {n} / {k} = {fold} rows. The other {k - 1} folds hold {n - fold}."
        ),
    }
    fits = {
        "kind": "number",
        "prompt": "How many models are fitted, not counting a final refit?",
        "answer": k * tried,
        "mistakes": [
            (
                "one fit for each setting",
                tried,
                f"Each setting is fitted {k} times, once for each fold.",
            ),
            (
                "k − 1 fits for k folds",
                (k - 1) * tried,
                "Every fold takes a turn at being held out.",
            ),
            ("final refit counted", k * tried + 1, "The question leaves out the final refit."),
        ],
        "explanation": (
            f"Each of {tried} settings is fitted once for each of {k} folds: {k * tried}."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"You compare {tried} {rng.choice(SETTINGS)} by {k}-fold cross-validation on {n} rows."
        ),
        "parts": [fits, rows],
        "inputs": {"n": n, "k": k, "tried": tried},
    }
