TOPIC = "network-parameters"


def generate(rng):
    side, depth = rng.choice([28, 32, 48, 64, 96, 128]), rng.choice([3, 4, 6, 8, 16])
    f, filters = rng.choice([3, 5, 7]), rng.choice([4, 6, 8, 10, 12, 16, 20, 24, 32])
    each = f * f * depth
    return {
        "kind": "number",
        "prompt": (
            f"A convolutional layer applies {filters} filters of {f} × {f} to an input of {side} × "
            f"{side} × {depth}. Each filter covers the input's whole depth and has one bias. How "
            "many parameters does the layer have?"
        ),
        "answer": (each + 1) * filters,
        "mistakes": [
            ("biases left out", each * filters, "Add one bias for each filter."),
            (
                "channels left out",
                (f * f + 1) * filters,
                f"A filter has weights for all {depth} channels.",
            ),
            (
                "one filter counted",
                each + 1,
                f"Each of the {filters} filters has its own parameters.",
            ),
        ],
        "explanation": (
            f"A filter has {f} × {f} × {depth} = {each} weights and a bias, so the layer has "
            f"{each + 1} × {filters} = {(each + 1) * filters}. The input's width and height play "
            "no part."
        ),
        "inputs": {"side": side, "depth": depth, "f": f, "filters": filters},
    }
