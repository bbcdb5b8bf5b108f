from grader.authoring.kit import tidy

TOPIC = "linear-predictions"


def generate(rng):
    what = rng.choice(["food", "housing", "travel and leisure"])
    intercept, slope, x = rng.randint(21, 95) / 10, rng.randint(11, 39) / 100, rng.randint(25, 90)
    return {
        "kind": "number",
        "prompt": f"A model of a household's yearly spending on {what} is\n\n"
        f"spend = {tidy(intercept)} + {tidy(slope)} × income,\n\nwith both in thousands of euros. "
        f"What spend does it predict, in thousands, for an income of €{x},000?",
        "answer": (spend := intercept + slope * x),
        "decimals": 2,
        "mistakes": [
            ("intercept left out", slope * x, f"Add the intercept, {tidy(intercept)}."),
            ("units mixed", intercept + slope * x * 1000, f"The income goes in as {x}."),
            ("added before multiplying", (intercept + slope) * x, "Only the slope multiplies."),
        ],
        "explanation": f"{tidy(intercept)} + {tidy(slope)} × {x} = {tidy(spend)} thousand euros.",
        "inputs": {"intercept": intercept, "slope": slope, "x": x},
    }
