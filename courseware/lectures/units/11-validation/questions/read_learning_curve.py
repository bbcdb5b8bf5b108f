from grader.authoring.kit import figure, plot, tidy

TOPIC = "learning-curves"
VERDICTS = {
    "variance": (
        "It overfits: add rows or regularise it",
        "a training error below the goal and a validation error far above it",
    ),
    "bias": (
        "It underfits: give it more flexibility",
        "two errors close together, both above the goal",
    ),
    "fine": ("It meets the goal: keep it as it is", "a validation error below the goal"),
}


def chart(sizes, train, valid):
    fig, ax = plot()
    for name, errors, style, shift in [
        ("Validation", valid, "o-", 6),
        ("Training", train, "s--", -13),
    ]:
        ax.plot(sizes, errors, style, label=name)
        for point in zip(sizes, errors, strict=True):
            ax.annotate(point[1], point, (0, shift), textcoords="offset points", ha="center")
    ax.set(xlabel="Training rows", ylabel="Error (%)", xticks=sizes, ylim=(0, valid[0] + 5))
    ax.legend(frameon=False, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure(
        fig,
        (
            f"Learning curve. Rows: {tidy(sizes)}. Training error (%): {tidy(train)}. Validation "
            f"error (%): {tidy(valid)}."
        ),
    )


def generate(rng):
    case, step, at = rng.choice(list(VERDICTS)), rng.choice([100, 200, 500]), rng.randrange(4)
    end = rng.randint(9, 18)
    gap = rng.randint(10, 15) if case == "variance" else rng.randint(1, 2)
    goal = {"variance": end + 3, "bias": end // 2, "fine": end + gap + 2}[case]
    sizes, train = [step * i for i in range(1, 6)], [end - d for d in (4, 2, 1, 0, 0)]
    fall = (12, 8, 5, 2, 0) if case == "variance" else (rng.randint(8, 13), 4, 1, 0, 0)
    valid = [end + gap + d for d in fall]
    read = {
        "kind": "number",
        "prompt": (
            f"With {sizes[at]} training rows, by how many percentage points does the validation "
            "error exceed the training error?"
        ),
        "answer": valid[at] - train[at],
        "mistakes": [("validation error for gap", valid[at], "Subtract the training error.")],
        "explanation": f"{valid[at]} − {train[at]} = {valid[at] - train[at]}.",
    }
    options = [
        {"text": text, "right": True}
        if name == case
        else {"text": text, "feedback": f"That would show as {sign}."}
        for name, (text, sign) in VERDICTS.items()
    ]
    judge = {
        "kind": "choice",
        "prompt": f"Which best describes the model with {sizes[-1]} rows?",
        "options": options,
        "explanation": (
            f"The curves end at {end}% and {end + gap}%, against a goal of {goal}%: "
            f"{VERDICTS[case][1]}."
        ),
    }
    return {
        "kind": "parts",
        "prompt": (
            f"The goal for a classifier is an error of at most {goal}% on new rows, which other "
            f"models have reached.{chart(sizes, train, valid)}"
        ),
        "parts": [read, judge],
        "inputs": {"sizes": sizes, "train": train, "valid": valid, "goal": goal, "at": at},
    }
