import numpy as np

TOPIC = "prerequisite-linear-algebra"
USE = "practice"


def generate(rng):
    a, b, c, d, x, y = (rng.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6]) for _ in range(6))
    matrix, vector = np.array([[a, b], [c, d]]), np.array([[x], [y]])
    top, bottom = a * x + b * y, c * x + d * y
    return {
        "kind": "table",
        "prompt": rf"Work out \[\begin{{pmatrix}} {a} & {b} \\ {c} & {d} \end{{pmatrix}}"
        rf"\begin{{pmatrix}} {x} \\ {y} \end{{pmatrix}}.\]",
        "rows": ["First entry", "Second entry"],
        "columns": ["Product"],
        "answer": [[top], [bottom]],
        "mistakes": [("columns for rows", matrix.T @ vector, "Use the matrix's rows, in turn.")],
        "explanation": rf"Multiply each row by the vector: \(({a})({x}) + ({b})({y}) = {top}\) "
        rf"and \(({c})({x}) + ({d})({y}) = {bottom}\).",
        "inputs": {"matrix": [[a, b], [c, d]], "vector": [x, y]},
    }
