from statistics import mean, median

from grader.authoring.kit import table, tidy

TOPIC = "cleaning-and-imputation"


def generate(rng):
    what = rng.choice(["Salary (€1,000)", "Floor area (m²)", "Order value (€)"])
    known = [*rng.sample(range(25, 90), rng.randint(4, 5)), rng.randrange(200, 600, 10)]
    column = rng.sample([*known, None], len(known) + 1)
    data = table(["Row", *range(1, len(column) + 1)], [[what, *(x or "missing" for x in column)]])
    return {
        "kind": "number",
        "prompt": f"A column has a gap.{data}What value does median imputation put in it?",
        "answer": median(known),
        "decimals": 1,
        "mistakes": [
            ("mean for median", mean(known), f"That is the mean, which {max(known)} drags up."),
            ("gaps counted as zeros", median([0, *known]), "Leave the gap out. It is not a 0."),
        ],
        "explanation": f"In order, the known values are {tidy(sorted(known))}. Their middle is "
        f"{tidy(median(known))}, which suits a typical row better than their mean does.",
        "inputs": {"column": column},
    }
