TOPIC = "cross-validation"
USE = "exam"


def generate(rng):
    k, n, share = rng.choice([4, 5, 10]), 200 * rng.randint(2, 40), rng.choice([10, 20, 30])
    kept = n * (100 - share) // 100
    train = kept - kept // k
    claimed = train if rng.random() < 0.5 else rng.choice([kept, n - n // k, kept // k])
    return {
        "kind": "true-false",
        "prompt": (
            f"Of {n} rows, {share}% are set aside for testing, and {k}-fold cross-validation is "
            f"run on the rest. Each of its fits trains on {claimed} rows."
        ),
        "answer": claimed == train,
        "explanation": (
            f"{kept} rows remain. Each fit holds out a fold of {kept // k} and trains on {train}."
        ),
        "inputs": {"n": n, "k": k, "share": share, "claimed": claimed},
    }
