TOPIC = "adding"


def generate(rng):
    a, b = rng.randint(100, 499), rng.randint(500, 999)
    return {
        "kind": "number",
        "prompt": f"What is {a} + {b}?",
        "answer": a + b,
        "mistakes": [("difference for sum", b - a, "You subtracted.")],
        "explanation": f"{a} and {b} make {a + b}.",
    }
