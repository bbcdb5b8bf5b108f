from grader.authoring.kit import signed

TOPIC = "prerequisite-calculus"
USE = "practice"


def generate(rng):
    a, b, c = rng.randint(2, 6), rng.choice([-5, -4, -3, -2, 2, 3, 4, 5]), rng.randint(2, 6)
    x, y = rng.sample([-3, -2, -1, 1, 2, 3, 4], 2)
    slope = 2 * a * x + b * y
    return {
        "kind": "number",
        "prompt": rf"Let \(f(x, y) = {a}x^2 {signed(b)}xy + {c}y^2\). "
        rf"What is \(\partial f / \partial x\) at \(x = {x}\), \(y = {y}\)?",
        "answer": slope,
        "mistakes": [
            ("mixed term dropped", 2 * a * x, r"The term in \(xy\) also changes with \(x\)."),
            ("wrong variable", b * x + 2 * c * y, r"That is the derivative in \(y\)."),
        ],
        "explanation": rf"Hold \(y\) constant: \(\partial f / \partial x = {2 * a}x {signed(b)}y\)."
        rf" At the point, this is \({2 * a}({x}) {signed(b)}({y}) = {slope}\).",
        "inputs": {"a": a, "b": b, "c": c, "x": x, "y": y},
    }
