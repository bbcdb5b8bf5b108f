from grader.authoring.kit import tidy

TOPIC = "scaling"


def generate(rng):
    what = rng.choice(["A review's counts of three words", "A shopper's visits to three shops"])
    row = rng.sample(range(1, 16), 3)
    squares = sum(x * x for x in row)
    length = squares**0.5
    return {
        "kind": "table",
        "prompt": f"{what} are ({tidy(row)}). Scale this vector to a Euclidean length of 1.",
        "rows": ["Scaled"],
        "columns": ["First", "Second", "Third"],
        "answer": [[x / length for x in row]],
        "decimals": 2,
        "accept": [[[x / float(tidy(length, d)) for x in row]] for d in (2, 3)],
        "mistakes": [
            ("divided by the sum", [[x / sum(row) for x in row]], "Their *squares* must sum to 1."),
            ("root not taken", [[x / squares for x in row]], f"Divide by the root of {squares}."),
        ],
        "explanation": rf"The length is \(\sqrt{{{squares}}} = {tidy(length)}\). Dividing each "
        f"entry by it gives ({tidy((x / length for x in row), 2)}).",
        "inputs": {"row": row},
    }
