from grader.authoring.kit import tidy

TOPIC = "scaling"


def generate(rng):
    what = rng.choice(["test marks", "parcel weights", "wind speeds", "fish lengths"])
    mean, gaps = rng.randint(35, 70), rng.sample(range(-9, 10), 4)
    values = [mean + g for g in [*gaps, -sum(gaps)]]
    x, squares = rng.choice(values), sum((v - mean) ** 2 for v in values)
    sd = (squares / 5) ** 0.5
    return {
        "kind": "number",
        "prompt": f"The {what} {tidy(values)} are standardised, with the standard deviation that "
        f"divides by n (not n − 1). What is the z-score of {x}?",
        "answer": (x - mean) / sd,
        "decimals": 2,
        "accept": [(x - mean) / float(tidy(sd, d)) for d in (2, 3)],
        "mistakes": [
            ("n − 1 for n", (x - mean) / (squares / 4) ** 0.5, "Divide the squares by 5, not 4."),
            ("variance for standard deviation", (x - mean) / sd**2, "Take the variance's root."),
            ("sign reversed", (mean - x) / sd, "Take the mean from the value."),
        ],
        "explanation": rf"The mean is {mean} and \(\sigma = \sqrt{{{squares} / 5}} = {tidy(sd)}\). "
        f"So z = ({x} − {mean}) / {tidy(sd)} = {tidy((x - mean) / sd, 2)}.",
        "inputs": {"values": values, "x": x},
    }
