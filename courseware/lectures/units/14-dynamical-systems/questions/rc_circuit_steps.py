from grader.authoring.kit import table, tidy

TOPIC = "rc-circuit"


def step(k, ratio, before, source, follow):
    key, keep = (1 - ratio) * before + ratio * source[k - 1], tidy(1 - ratio)
    return {
        "name": f"v{k}",
        "kind": "number",
        "prompt": rf"What is \(V_c[{k}]\)?",
        "answer": key,
        "decimals": 2,
        "absolute": 0.0101,
        "unit": "V",
        "follow": follow,
        "mistakes": [
            (
                "weights swapped",
                ratio * before + (1 - ratio) * source[k - 1],
                "The ratio weights the source, and the rest weights the capacitor.",
            ),
            (
                "present input for previous",
                (1 - ratio) * before + ratio * source[k],
                f"Step {k} uses the source at step {k - 1}.",
            ),
        ],
        "explanation": f"{keep} × {tidy(before)} + {ratio} × {source[k - 1]} = {tidy(key)} V.",
    }


def generate(rng):
    r, c = rng.choice([1, 2, 4, 5, 10]), rng.choice([20, 40, 100, 200])
    ratio = rng.choice([0.05, 0.1, 0.2, 0.25, 0.4])
    start, source, period = rng.randint(0, 5), rng.sample(range(13), 3), round(ratio * r * c, 2)
    share = {
        "name": "a",
        "kind": "number",
        "prompt": r"What is \(T_s / RC\)?",
        "answer": ratio,
        "decimals": 2,
        "mistakes": [("ratio inverted", 1 / ratio, "Divide the period by the time constant.")],
        "explanation": (
            f"RC = {r} kΩ × {c} µF = {r * c} ms, and {tidy(period)} / {r * c} = {ratio}."
        ),
    }
    first = step(1, ratio, start, source, f"(1 - a) * {start} + a * {source[0]}")
    second = step(2, ratio, first["answer"], source, f"(1 - a) * v1 + a * {source[1]}")
    rows = table([r"\(k\)", 0, 1, 2], [[r"Source \(V[k]\), in volts", *source]])
    return {
        "kind": "parts",
        "prompt": (
            rf"An RC circuit has \(R = {r}\) kΩ and \(C = {c}\) µF, and is sampled every \(T_s = "
            rf"{tidy(period)}\) ms. Its capacitor starts at \(V_c[0] = {start}\) V. Use the model "
            rf"\[ V_c[k] = \left(1 - \frac{{T_s}}{{RC}}\right) V_c[k-1] + \frac{{T_s}}{{RC}} "
            rf"V[k-1]. \]{rows}"
        ),
        "parts": [share, first, second],
        "inputs": {"r": r, "c": c, "period": period, "start": start, "source": source},
    }
