from statistics import mean

from grader.authoring.kit import table, tidy

TOPIC = "cross-validation"
SETTINGS = [("Depth", [2, 4, 8]), ("Degree", [1, 2, 3]), ("Penalty", [0.1, 1, 10])]


def generate(rng):
    setting, values = rng.choice(SETTINGS)
    names, k, asked = [f"{setting} {v}" for v in values], rng.choice([4, 5]), rng.randrange(3)
    errors = [[rng.randint(12, 30) for _ in range(k)] for _ in names]
    means, lowest = [mean(row) for row in errors], min(map(min, errors))
    if means.count(min(means)) > 1:
        return None
    options = [
        {"text": name, "right": m == min(means)} for name, m in zip(names, means, strict=True)
    ]
    for option, row in zip(options, errors, strict=True):
        if not option["right"]:
            option["feedback"] = f"Its mean over all folds, {tidy(mean(row))}, is not the lowest."
            if lowest in row:
                option["mistake"] = "best fold for mean"
    rows = table(
        ["Setting", *(f"Fold {i + 1}" for i in range(k))],
        [[name, *row] for name, row in zip(names, errors, strict=True)],
    )
    own = errors[asked]
    score = {
        "kind": "number",
        "prompt": f"What is the cross-validated MSE of {names[asked].lower()}?",
        "answer": means[asked],
        "decimals": 2,
        "mistakes": [
            ("best fold for mean", min(own), "One fold can be lucky. Average all of them."),
            ("sum for mean", sum(own), f"Divide by the {k} folds."),
        ],
        "explanation": f"({' + '.join(map(str, own))}) / {k} = {tidy(means[asked])}.",
    }
    pick = {
        "kind": "choice",
        "prompt": "Which setting has the best cross-validated MSE?",
        "options": options,
        "explanation": (
            f"The means of the rows are {tidy(means)}. MSE is an error, so the lowest wins."
        ),
    }
    return {
        "kind": "parts",
        "prompt": f"The table gives the validation MSE on each of {k} folds of equal size.{rows}",
        "parts": [score, pick],
        "inputs": {"errors": errors, "asked": asked, "names": names},
    }
