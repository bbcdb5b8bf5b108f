from itertools import product

from grader.authoring.kit import table

TOPIC = "nearest-neighbours"
CLASSES = [("Ripe", "Unripe"), ("Sound", "Faulty"), ("Granite", "Basalt"), ("Weed", "Crop")]


def generate(rng):
    names, k, ids = rng.choice(CLASSES), rng.choice([3, 3, 5]), "ABCDEFG"
    (x, y), *points = rng.sample(list(product(range(1, 9), repeat=2)), 8)
    labels = rng.sample(names * 4, 7)
    squares = [(a - x) ** 2 + (b - y) ** 2 for a, b in points]
    order = sorted(range(7), key=squares.__getitem__)
    near = order[:k]
    if squares[near[-1]] == squares[order[k]]:
        return None
    votes = [labels[i] for i in near]
    winner, loser = sorted(names, key=votes.count, reverse=True)
    options = [
        {"text": f"Row {ids[i]}", "right": True}
        if i in near
        else {"text": f"Row {ids[i]}", "feedback": f"Its squared distance is {squares[i]}."}
        for i in range(7)
    ]
    find = {
        "kind": "multi-select",
        "prompt": f"Which are its {k} nearest rows?",
        "options": options,
        "shuffle": False,
        "explanation": "The squared distances, nearest first, are "
        + ", ".join(f"{ids[i]}: {squares[i]}" for i in order)
        + f". Take the first {k}.",
    }
    wrong = {"text": loser, "feedback": f"It has {votes.count(loser)} of the {k} equal votes."}
    if votes[0] == loser:
        wrong["mistake"] = "nearest row alone"
    vote = {
        "kind": "choice",
        "prompt": "Which class is predicted?",
        "options": [{"text": winner, "right": True}, wrong],
        "explanation": f"{winner} wins by {votes.count(winner)} votes to {votes.count(loser)}.",
    }
    rows = table(
        ["Row", r"\(x_1\)", r"\(x_2\)", "Class"],
        [[ids[i], *points[i], labels[i]] for i in range(7)],
    )
    return {
        "kind": "parts",
        "prompt": (
            f"A k-NN classifier with k = {k}, Euclidean distance and equal votes stores these "
            f"rows, already scaled.{rows}A new row lies at ({x}, {y})."
        ),
        "parts": [find, vote],
        "inputs": {"points": points, "labels": labels, "new": [x, y], "k": k},
    }
