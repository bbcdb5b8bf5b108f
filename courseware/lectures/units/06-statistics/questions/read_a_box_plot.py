from itertools import accumulate

from grader.authoring.kit import figure, plot, tidy

TOPIC = "quartiles-and-box-plots"


def generate(rng):
    what = rng.choice(["Delivery time (minutes)", "Ticket price (€)", "Rainfall (mm)"])
    marks = list(accumulate(5 * rng.randint(1, 3) for _ in range(5)))
    low, q1, median, q3, high = marks
    outlier = q3 + 2 * (q3 - q1)
    fig, ax = plot(6.4, 2)
    box = {"whislo": low, "q1": q1, "med": median, "q3": q3, "whishi": high, "fliers": [outlier]}
    ax.bxp([box], orientation="horizontal", widths=0.5)
    ax.set(xticks=range(0, outlier + 6, 5), yticks=[], xlabel=what)
    ax.tick_params(labelsize=8)
    ax.grid(axis="x", alpha=0.4)
    chart = figure(fig, f"A box plot with marks at {tidy(marks)} and a lone point at {outlier}")
    return {
        "kind": "number",
        "prompt": f"In this box plot, every mark lies on a grid line.{chart}"
        "What is the interquartile range?",
        "answer": q3 - q1,
        "mistakes": [
            ("whiskers for quartiles", high - low, "The quartiles are the ends of the box."),
            ("range for IQR", outlier - low, "That is the whole range. Use the ends of the box."),
            ("median for IQR", median, "That is the median. The IQR is the length of the box."),
        ],
        "explanation": f"The box runs from Q1 = {q1} to Q3 = {q3}, so the IQR is {q3 - q1}.",
        "inputs": {"marks": marks, "outlier": outlier},
    }
