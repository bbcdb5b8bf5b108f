from grader.authoring.kit import table, tidy

TOPIC = "lagged-features"
SYSTEMS = [("heater power", "temperature"), ("motor voltage", "speed"), ("inflow", "water level")]


def generate(rng):
    cause, effect = rng.choice(SYSTEMS)
    n, outputs, inputs = rng.randint(7, 9), rng.randint(1, 3), rng.randint(1, 2)
    u, y = rng.sample(range(10), n), [rng.randint(14, 30)]
    for value in u[:-1]:
        y.append(round(0.6 * y[-1] + 2 * value + rng.uniform(-1, 1)))
    lags = [("y", y, i + 1) for i in range(outputs)] + [("u", u, i + 1) for i in range(inputs)]
    longest = max(outputs, inputs)
    k = rng.randint(longest + 1, n - 1)
    key = [signal[k - i] for _, signal, i in lags]
    vector = {
        "kind": "table",
        "prompt": rf"Give the feature vector for the target \(y[{k}]\), in that order.",
        "rows": [rf"\(\varphi[{k}]\)"],
        "columns": [f"Entry {i + 1}" for i in range(len(lags))],
        "answer": [key],
        "mistakes": [
            (
                "lags one step late",
                [[signal[k - i + 1] for _, signal, i in lags]],
                f"The newest features come from step {k - 1}. Step {k} holds the target.",
            )
        ],
        "explanation": (
            rf"\(({', '.join(f'{name}[{k - i}]' for name, _, i in lags)}) = ({tidy(key)})\)"
        ),
    }
    count = {
        "kind": "number",
        "prompt": (
            "How many complete training rows, each with its features and target, does this record "
            "give?"
        ),
        "answer": n - longest,
        "mistakes": [
            ("every sample as a row", n, "The earliest targets have no recorded past."),
            (
                "lags added up",
                n - len(lags),
                "The longest lag alone decides how many rows are lost.",
            ),
        ],
        "explanation": (
            f"The longest lag is {longest}, so the targets run from step {longest} to step "
            f"{n - 1}: {n - longest} rows."
        ),
    }
    rows = table([r"\(k\)", *range(n)], [[r"\(u[k]\)", *u], [r"\(y[k]\)", *y]])
    features = ", ".join(f"{name}[k-{i}]" for name, _, i in lags)
    return {
        "kind": "parts",
        "prompt": (
            rf"A record holds the {cause} \(u\) and the {effect} \(y\). Nothing is known before "
            rf"step 0.{rows}A model predicts \(y[k]\) from \(\varphi[k] = ({features})\)."
        ),
        "parts": [vector, count],
        "inputs": {"u": u, "y": y, "outputs": outputs, "inputs": inputs, "k": k},
    }
