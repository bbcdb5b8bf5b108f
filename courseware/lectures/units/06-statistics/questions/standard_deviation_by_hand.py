from grader.authoring.kit import tidy

TOPIC = "centre-and-spread"


def generate(rng):
    what = rng.choice(["seedling heights", "lap times", "daily temperatures", "class sizes"])
    mean, gaps = rng.randint(25, 40), rng.sample(range(-6, 7), 4)
    values = [mean + g for g in [*gaps, -sum(gaps)]]
    squares = sum((v - mean) ** 2 for v in values)
    return {
        "kind": "number",
        "prompt": f"Five {what} are {tidy(values)}. What is their population standard deviation, "
        "the one that divides by n?",
        "answer": (sd := (squares / 5) ** 0.5),
        "decimals": 2,
        "mistakes": [
            ("n − 1 for n", (squares / 4) ** 0.5, "That is the sample form. Divide by 5 here."),
            ("variance for standard deviation", squares / 5, "Finish by taking the square root."),
            ("root of the sum", squares**0.5, "Divide by 5 before you take the root."),
        ],
        "explanation": f"The mean is {mean}, so the deviations are {tidy(v - mean for v in values)}"
        rf". Their squares sum to {squares}, and \(\sqrt{{{squares} / 5}} = {tidy(sd, 2)}\).",
        "inputs": {"values": values},
    }
