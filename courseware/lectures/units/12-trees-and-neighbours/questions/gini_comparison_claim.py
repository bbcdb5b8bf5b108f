from grader.authoring.kit import tidy

TOPIC = "gini-impurity"
USE = "exam"


def generate(rng):
    nodes = [[rng.randint(2, 24), rng.randint(2, 24)] for _ in range(2)]
    first, second = (2 * a * b / (a + b) ** 2 for a, b in nodes)
    if abs(first - second) < 0.02:
        return None
    one, two = (f"{a} sound and {b} faulty parts" for a, b in nodes)
    return {
        "kind": "true-false",
        "prompt": f"A node with {one} has a lower Gini impurity than a node with {two}.",
        "answer": first < second,
        "explanation": (
            f"One minus the squared shares gives {tidy(first, 3)} for the first node and "
            f"{tidy(second, 3)} for the second. The less even mix is purer, whatever its size."
        ),
        "inputs": {"nodes": nodes},
    }
