from math import exp

from grader.authoring.kit import table, tidy

TOPIC = "neurons"


def generate(rng):
    x = [rng.choice([-2, -1, 1, 2, 3]) for _ in range(3)]
    *w, bias = (rng.choice([-1, 1]) * rng.randint(1, 9) / 10 for _ in range(4))
    z = round(bias + sum(a * b for a, b in zip(w, x, strict=True)), 1)
    if z == 0:
        return None
    if rng.random() < 0.6:
        name, key, follow, working = (
            "sigmoid",
            1 / (1 + exp(-z)),
            "1 / (1 + exp(-z))",
            f"1 / (1 + e^{{{tidy(-z)}}})",
        )
        slip = ("sign of the exponent", 1 - key, "The exponent is minus the weighted sum.")
    else:
        name, key, follow, working = "ReLU", max(0, z), "max(0, z)", rf"\max(0, {tidy(z)})"
        slip = (
            ("absolute value for ReLU", -z, "ReLU turns a negative sum into 0.")
            if z < 0
            else ("step for ReLU", 1, "ReLU passes a positive sum on unchanged.")
        )
    terms = " + ".join(f"({a}) × ({b})" for a, b in zip(w, x, strict=True))
    total = {
        "name": "z",
        "kind": "number",
        "prompt": r"What is \(z\), the value that enters the activation?",
        "answer": z,
        "decimals": 1,
        "mistakes": [
            ("bias left out", z - bias, "Add the bias to the weighted inputs."),
            ("bias subtracted", z - 2 * bias, "The bias is added, with its own sign."),
        ],
        "explanation": f"{terms} + ({bias}) = {tidy(z)}.",
    }
    output = {
        "kind": "number",
        "prompt": "What is the neuron's output?",
        "answer": key,
        "decimals": 3,
        "absolute": 0.0011,
        "follow": follow,
        "mistakes": [slip, ("activation left out", z if z != key else None, f"Apply the {name}.")],
        "explanation": rf"\({working} = {tidy(key, 3)}\)",
    }
    rows = table(["Input", "Weight"], zip(x, w, strict=True))
    return {
        "kind": "parts",
        "prompt": (
            f"A neuron has a {name} activation, a bias of {bias}, and these inputs and "
            f"weights.{rows}"
        ),
        "parts": [total, output],
        "inputs": {"x": x, "w": w, "bias": bias, "activation": name},
    }
