from math import sqrt

from grader.authoring.kit import tidy

TOPIC = "maximum-likelihood"
CASES = [
    ("journey times in minutes", 20, 50),
    ("masses of eggs in grams", 55, 68),
    ("resting pulses in beats a minute", 60, 78),
]


def generate(rng):
    what, low, high = rng.choice(CASES)
    n, mean = rng.randint(4, 6), rng.randint(low, high)
    offsets = [rng.randint(-5, 5) for _ in range(n - 1)]
    offsets.append(-sum(offsets))
    if abs(offsets[-1]) > 9:
        return None
    values, squares = [mean + d for d in offsets], sum(d * d for d in offsets)
    centre = {
        "name": "mu",
        "kind": "number",
        "prompt": "What is the maximum likelihood estimate of the mean?",
        "answer": mean,
        "decimals": 1,
        "mistakes": [("n − 1 for n", sum(values) / (n - 1), f"A mean divides by all {n} values.")],
        "explanation": f"It is the sample mean: {sum(values)} / {n} = {mean}.",
    }
    spread = {
        "kind": "number",
        "prompt": "What is the maximum likelihood estimate of the variance?",
        "answer": squares / n,
        "decimals": 2,
        "follow": f"{squares} / {n} + (mu - {mean}) ** 2",
        "mistakes": [
            (
                "n − 1 for n",
                squares / (n - 1),
                "That is the unbiased estimate. Maximum likelihood divides by n.",
            ),
            ("standard deviation for variance", sqrt(squares / n), "Leave out the square root."),
            ("sum for mean", squares, f"Divide the squared deviations by {n}."),
        ],
        "explanation": (
            f"The deviations are {tidy(offsets)}. Their squares add up to {squares}, and {squares} "
            f"/ {n} = {tidy(squares / n, 2)}."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"These {what} are modelled as independent draws from one Gaussian: {tidy(values)}."
        ),
        "parts": [centre, spread],
        "inputs": {"values": values},
    }
