from grader.authoring.kit import table, tidy

TOPIC = "logistic-multiclass"
CLASSES = [
    ["Barley", "Maize", "Oats", "Wheat"],
    ["Cycling", "Running", "Sitting", "Walking"],
    ["Blues", "Folk", "Jazz", "Rock"],
]


def generate(rng):
    names, x = rng.choice(CLASSES), [rng.randint(1, 4), rng.randint(1, 4)]
    theta = [[rng.randint(-4, 1), rng.randint(-3, 3) / 2, rng.randint(-3, 3) / 2] for _ in names]
    z = [a + b * x[0] + c * x[1] for a, b, c in theta]
    if z.count(max(z)) > 1:
        return None
    options = []
    for name, score in zip(names, z, strict=True):
        option = {"text": name, "right": score == max(z)}
        if score < max(z):
            option["feedback"] = f"Its score is {tidy(score)}, and another class scores higher."
        if -score == max(map(abs, z)) > abs(max(z)):
            option["mistake"] = "sign of the score ignored"
        options.append(option)
    rows = table(
        ["Class", r"\(\theta_0\)", r"\(\theta_1\)", r"\(\theta_2\)"],
        [[name, *row] for name, row in zip(names, theta, strict=True)],
    )
    sums = "; ".join(
        f"{name}: {a} + ({tidy(b)}) × {x[0]} + ({tidy(c)}) × {x[1]} = {tidy(s)}"
        for name, (a, b, c), s in zip(names, theta, z, strict=True)
    )
    return {
        "kind": "choice",
        "prompt": (
            r"A one-vs-rest model has a classifier \(\sigma(\theta_0 + \theta_1 x_1 + \theta_2 "
            rf"x_2)\) for each class.{rows}Which class does it predict for \(x_1 = {x[0]}\) and "
            rf"\(x_2 = {x[1]}\)?"
        ),
        "options": options,
        "explanation": (
            f"{sums}. The sigmoid is increasing, so the highest score has the highest probability: "
            f"{names[z.index(max(z))]}."
        ),
        "inputs": {"theta": theta, "x": x, "classes": names},
    }
