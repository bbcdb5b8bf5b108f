from itertools import pairwise

TOPIC = "network-parameters"


def generate(rng):
    hidden = [rng.choice([4, 5, 6, 8, 10, 12, 16, 20]) for _ in range(rng.randint(1, 2))]
    sizes = [rng.randint(3, 20), *hidden, rng.randint(2, 6)]
    weights, biases = sum(a * b for a, b in pairwise(sizes)), sum(sizes[1:])
    layers = " and then ".join(f"a hidden layer of {size} neurons" for size in hidden)
    terms = " + ".join(f"({a} + 1) × {b}" for a, b in pairwise(sizes))
    return {
        "kind": "number",
        "prompt": (
            f"A fully connected network has {sizes[0]} inputs, {layers}, and {sizes[-1]} output "
            "neurons. Every hidden and output neuron has a bias. How many parameters does it have?"
        ),
        "answer": weights + biases,
        "mistakes": [
            ("biases left out", weights, "That counts the weights. Each neuron has a bias too."),
            (
                "biases for the inputs",
                weights + sum(sizes),
                "Inputs are not neurons, and have no bias.",
            ),
            ("one bias for a layer", weights + len(sizes) - 1, "Each neuron has its own bias."),
        ],
        "explanation": (
            f"A neuron has a weight for each value in the layer before, and a bias: {terms} = "
            f"{weights + biases}."
        ),
        "inputs": {"sizes": sizes},
    }
