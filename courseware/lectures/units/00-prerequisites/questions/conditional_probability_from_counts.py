from grader.authoring.kit import table, tidy

TOPIC = "prerequisite-statistics"
USE = "practice"


def generate(rng):
    a, b, c, d = (rng.randint(4, 60) for _ in range(4))
    counts = table(["", "Late", "On time"], [["By bus", a, b], ["By train", c, d]])
    return {
        "kind": "number",
        "prompt": f"One of these journeys is picked at random.{counts}"
        "What is the probability that it was late, given that it was by bus?",
        "answer": a / (a + b),
        "decimals": 2,
        "mistakes": [
            ("condition reversed", a / (a + c), "That is the chance of bus, given late."),
            ("joint for conditional", a / (a + b + c + d), "Divide by the bus journeys alone."),
        ],
        "explanation": f"The condition leaves the {a} + {b} = {a + b} bus journeys. Of these, {a} "
        f"were late, and {a} / {a + b} = {tidy(a / (a + b), 2)}.",
        "inputs": {"counts": [[a, b], [c, d]]},
    }
