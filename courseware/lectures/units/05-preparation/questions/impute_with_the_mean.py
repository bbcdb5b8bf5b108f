from grader.authoring.kit import table, tidy

TOPIC = "cleaning-and-imputation"


def generate(rng):
    what = rng.choice(["Age (years)", "Commute (minutes)", "Humidity (%)", "Luggage (kg)"])
    known = rng.sample(range(18, 70), n := rng.randint(4, 6))
    column = rng.sample([*known, None, None], n + 2)
    data = table(["Row", *range(1, n + 3)], [[what, *(x or "missing" for x in column)]])
    total, ranked = sum(known), sorted(known)
    median = (ranked[n // 2] + ranked[(n - 1) // 2]) / 2
    return {
        "kind": "number",
        "prompt": f"A column has two gaps.{data}What value does mean imputation put in each?",
        "answer": total / n,
        "decimals": 1,
        "mistakes": [
            ("gaps counted as zeros", total / (n + 2), f"Divide by the {n} known values only."),
            ("median for mean", median, "That is the median of the known values."),
        ],
        "explanation": f"The {n} known values sum to {total}, so each gap gets {total} / {n} = "
        f"{tidy(total / n, 1)}.",
        "inputs": {"column": column},
    }
