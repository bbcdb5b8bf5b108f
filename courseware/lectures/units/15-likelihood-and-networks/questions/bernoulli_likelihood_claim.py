from math import log

from grader.authoring.kit import tidy

TOPIC = "maximum-likelihood"
USE = "exam"


def generate(rng):
    n = rng.randint(6, 15)
    s, (p, q) = rng.randint(2, n - 2), (v / 10 for v in rng.sample(range(1, 10), 2))
    first, second = (s * log(v) + (n - s) * log(1 - v) for v in (p, q))
    if abs(first - second) < 0.2:
        return None
    return {
        "kind": "true-false",
        "prompt": (
            f"A sequence of {n} independent Bernoulli trials has {s} successes. Its likelihood is "
            f"higher for a success probability of {p} than for one of {q}."
        ),
        "answer": first > second,
        "explanation": (
            rf"The log-likelihood \({s} \ln p + {n - s} \ln(1 - p)\) is {tidy(first, 2)} at {p} "
            rf"and {tidy(second, 2)} at {q}. The likelihood is higher where its logarithm is."
        ),
        "inputs": {"n": n, "s": s, "p": p, "q": q},
    }
