from grader.authoring.kit import tidy

TOPIC = "scaling"


def generate(rng):
    what = rng.choice(["temperatures", "engine powers", "pulse rates", "shelf prices"])
    values, start = rng.sample(range(40, 120), 5), rng.choice([0, 0, -1])
    low, high, x = min(values), max(values), rng.choice(sorted(values)[1:-1])
    share = (x - low) / (high - low)
    scaled = 2 * share - 1 if start else share
    stretch = f" Doubling that and subtracting 1 gives {tidy(scaled, 2)}." if start else ""
    return {
        "kind": "number",
        "prompt": f"The {what} {tidy(values)} are min-max scaled to the range [{start}, 1]. "
        f"What does {x} become?",
        "answer": scaled,
        "decimals": 2,
        "accept": [2 * float(tidy(share, d)) - 1 for d in (2, 3) if start],
        "mistakes": [
            ("divided by the maximum", (x - low) / high, f"Divide by the range, {high - low}."),
            ("minimum not subtracted", x / high, f"Subtract {low}, then divide by the range."),
            ("wrong target range", share if start else 2 * share - 1, f"Scale to [{start}, 1]."),
        ],
        "explanation": f"({x} − {low}) / ({high} − {low}) = {tidy(share)}.{stretch}",
        "inputs": {"values": values, "start": start, "x": x},
    }
