TOPIC = "images-and-convolutions"


def generate(rng):
    w, h = (rng.choice([24, 28, 32, 40, 48, 60, 64, 96]) for _ in range(2))
    depth, filters = rng.choice([1, 3]), rng.choice([4, 8, 12, 16, 32])
    f, s = rng.choice([3, 5, 7]), rng.randint(1, 3)
    p = rng.randint(0, f // 2)

    def shape(padding=2 * p, first=1, channels=filters):
        return [[(side - f + padding) // s + first for side in (w, h)] + [channels]]

    width, height, _ = shape()[0]
    slips = [
        (
            "first position left out",
            shape(first=0),
            "The division counts moves. Add 1 for the start.",
        ),
        ("padding on one side", shape(padding=p), "The padding is added on both sides."),
        ("input depth kept", shape(channels=depth), "Each filter gives one output channel."),
    ]
    return {
        "kind": "table",
        "prompt": (
            f"An image is {w} × {h} × {depth} (width × height × depth). A convolutional layer has "
            f"{filters} filters of {f} × {f}, a stride of {s} and a padding of {p} on each side. "
            "Positions where a filter would overhang the padded image are dropped. What is the "
            "size of the output?"
        ),
        "rows": ["Output"],
        "columns": ["Width", "Height", "Depth"],
        "answer": shape(),
        "mistakes": [slip for slip in slips if slip[1] != shape()],
        "explanation": (
            rf"The width is \(\lfloor ({w} - {f} + {2 * p}) / {s} \rfloor + 1 = {width}\) and the "
            rf"height \(\lfloor ({h} - {f} + {2 * p}) / {s} \rfloor + 1 = {height}\). The depth is "
            rf"the number of filters, {filters}."
        ),
        "inputs": {"w": w, "h": h, "depth": depth, "filters": filters, "f": f, "s": s, "p": p},
    }
