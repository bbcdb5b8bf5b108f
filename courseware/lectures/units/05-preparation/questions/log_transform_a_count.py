from math import log, log10

from grader.authoring.kit import tidy

TOPIC = "bins-and-logs"


def generate(rng):
    what = rng.choice(["followers", "downloads", "page views", "insurance claims", "citations"])
    x = rng.randint(2, 90)
    return {
        "kind": "number",
        "prompt": rf"Counts of {what} are skewed, so each count \(x\) is replaced by its natural "
        rf"logarithm after a shift: \(\ln(1 + x)\). What does a count of {x} become?",
        "answer": log(1 + x),
        "decimals": 3,
        "mistakes": [
            ("wrong base", log10(1 + x), "That is base 10. Use the ln key."),
            ("shift left out", log(x), "Add 1 first. That is what lets a count of 0 through."),
            ("shift after the log", log(x) + 1, "Add the 1 before you take the logarithm."),
        ],
        "explanation": rf"\(\ln(1 + {x}) = \ln {1 + x} = {tidy(log(1 + x), 3)}\).",
        "inputs": {"x": x},
    }
