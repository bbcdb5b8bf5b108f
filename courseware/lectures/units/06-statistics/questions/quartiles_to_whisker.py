from grader.authoring.kit import tidy

TOPIC = "quartiles-and-box-plots"


def generate(rng):
    what = rng.choice(["commutes (minutes)", "restaurant bills (€)", "loading times (seconds)"])
    values = sorted([*rng.sample(range(10, 50), 10), rng.randint(60, 130)])
    q1, q3 = values[2], values[8]
    # Interpolating, as NumPy does, is just as legitimate, so it must give the same whisker.
    other1, other3 = (values[2] + values[3]) / 2, (values[7] + values[8]) / 2
    fence, other_fence = q3 + 1.5 * (q3 - q1), other3 + 1.5 * (other3 - other1)
    end = max(v for v in values if v <= fence)
    if end != max(v for v in values if v <= other_fence) or fence in values:
        return None
    parts = [
        {
            "name": "q1",
            "prompt": "What is the lower quartile, Q1?",
            "answer": q1,
            "accept": [other1],
            "explanation": f"The middle of {tidy(values[:5])} is {q1}.",
        },
        {
            "name": "q3",
            "prompt": "What is the upper quartile, Q3?",
            "answer": q3,
            "accept": [other3],
            "explanation": f"The middle of {tidy(values[6:])} is {q3}.",
        },
        {
            "name": "iqr",
            "prompt": "What is the interquartile range (IQR)?",
            "answer": q3 - q1,
            "follow": "q3 - q1",
            "mistakes": [("range for IQR", values[-1] - values[0], "That is the whole range.")],
            "explanation": f"{q3} − {q1} = {q3 - q1}.",
        },
        {
            "prompt": "By the 1.5 IQR rule, where is the upper fence?",
            "answer": fence,
            "follow": "q3 + 1.5 * iqr",
            "mistakes": [
                ("fence from the median", values[5] + 1.5 * (q3 - q1), "Measure from Q3."),
                ("factor of 1.5 left out", 2 * q3 - q1, "Add 1.5 times the IQR."),
            ],
            "explanation": f"{q3} + 1.5 × {q3 - q1} = {tidy(fence)}.",
        },
        {
            "prompt": "The upper whisker ends at the last data point inside the fence. Which one?",
            "answer": end,
            "mistakes": [("fence for whisker", fence, "That is the fence. Give a data point.")],
            "explanation": f"The largest value below {tidy(fence)} is {end}.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"Eleven {what} are {tidy(values)}. Take the quartiles as the medians of the "
        "lower and upper halves, leaving out the middle value.",
        "parts": [{"kind": "number", "decimals": 1} | part for part in parts],
        "inputs": {"values": values},
    }
