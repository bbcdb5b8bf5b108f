from grader.authoring.kit import tidy

TOPIC = "scaling"


def generate(rng):
    what = rng.choice(["flat sizes", "journey distances", "battery lives", "tree heights"])
    values = rng.sample(range(20, 95), 5)
    x, mean, spread = rng.choice(values), sum(values) / 5, max(values) - min(values)
    return {
        "kind": "number",
        "prompt": f"The {what} {tidy(values)} are mean-normalised: centred on their mean and "
        f"scaled by their range. What does {x} become?",
        "answer": (x - mean) / spread,
        "decimals": 2,
        "mistakes": [
            ("min-max instead", (x - min(values)) / spread, "Subtract the mean, not the minimum."),
            ("sign reversed", (mean - x) / spread, "Take the mean from the value."),
            ("divided by the maximum", (x - mean) / max(values), f"The range is {spread}."),
        ],
        "explanation": f"The mean is {tidy(mean)} and the range {spread}, so {x} becomes "
        f"({x} − {tidy(mean)}) / {spread} = {tidy((x - mean) / spread, 2)}.",
        "inputs": {"values": values, "x": x},
    }
