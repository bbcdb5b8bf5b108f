from grader.authoring.kit import tidy

TOPIC = "prerequisite-dynamics"
USE = "practice"


def generate(rng):
    a, b = rng.choice([-2, -0.5, 0.5, 2, 3]), rng.randrange(2, 21, 2)
    start = rng.randrange(4, 61, 4)
    first = a * start + b
    second = a * first + b
    return {
        "kind": "number",
        "prompt": rf"A system follows \(x[k+1] = {a}\,x[k] + {b}\), from \(x[0] = {start}\). "
        r"What is \(x[2]\)?",
        "answer": round(second),
        "mistakes": [
            ("one step too few", first, r"That is \(x[1]\). Apply the rule once more."),
            ("one step too many", a * second + b, r"That is \(x[3]\). Time starts at 0."),
        ],
        "explanation": rf"\(x[1] = {a}({start}) + {b} = {tidy(first)}\), and then "
        rf"\(x[2] = {a}({tidy(first)}) + {b} = {tidy(second)}\).",
        "inputs": {"a": a, "b": b, "start": start},
    }
