from math import log

from grader.authoring.kit import tidy

TOPIC = "maximum-likelihood"
EVENTS = ["a visitor clicked", "a seed germinated", "a part failed its test", "a train was late"]


def generate(rng):
    n, p = rng.randint(7, 12), rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    s = rng.randint(2, n - 2)
    trials = rng.sample([1] * s + [0] * (n - s), n)
    value = s * log(p) + (n - s) * log(1 - p)
    estimate = {
        "kind": "number",
        "prompt": r"What is the maximum likelihood estimate of \(p\)?",
        "answer": s / n,
        "decimals": 3,
        "mistakes": [
            ("zeros counted for ones", 1 - s / n, "That estimates the probability of a 0."),
            ("odds for probability", s / (n - s), "Divide by all the trials, not by the zeros."),
        ],
        "explanation": f"There are {s} ones in {n} trials: {s} / {n} = {tidy(s / n, 3)}.",
    }
    score = {
        "kind": "number",
        "prompt": (
            rf"What is the log-likelihood of this exact sequence at \(p = {p}\), with natural "
            r"logarithms?"
        ),
        "answer": value,
        "decimals": 2,
        "absolute": 0.0051 + 0.005 * n,
        "mistakes": [
            ("zeros left out", s * log(p), "Each 0 contributes ln(1 − p) too."),
            ("base 10 logarithm", value / log(10), "Use ln, not the logarithm to base 10."),
            ("loss for log-likelihood", -value, "The logarithm of a probability is negative."),
        ],
        "explanation": rf"\({s} \ln {p} + {n - s} \ln {tidy(1 - p)} = {tidy(value, 2)}\)",
    }
    return {
        "kind": "parts",
        "prompt": (
            rf"In these independent trials, 1 means that {rng.choice(EVENTS)}, which has "
            rf"probability \(p\): {tidy(trials)}."
        ),
        "parts": [estimate, score],
        "inputs": {"trials": trials, "p": p},
    }
