from statistics import mean, median

from grader.authoring.kit import tidy

TOPIC = "centre-and-spread"


def generate(rng):
    what = rng.choice(["Hospital stays (days)", "Train delays (minutes)", "Donations (€)"])
    n = rng.randint(6, 7)
    values = rng.sample([*rng.sample(range(2, 25), n - 1), rng.randint(50, 120)], n)
    average, middle = mean(values), median(values)
    unsorted = (values[n // 2] + values[(n - 1) // 2]) / 2
    parts = [
        {
            "prompt": "What is the mean?",
            "answer": average,
            "mistakes": [("median for mean", middle, "That is the middle value. Add and divide.")],
            "explanation": f"{sum(values)} / {n} = {tidy(average, 1)}.",
        },
        {
            "prompt": "What is the median?",
            "answer": middle,
            "mistakes": [("values not sorted", unsorted, "Put the values in order first.")],
            "explanation": f"In order, the values are {tidy(sorted(values))}. The median is "
            f"{'the middle one' if n % 2 else 'the mean of the middle two'}: {tidy(middle)}. "
            f"Unlike the mean, it is not pulled up by the size of {max(values)}.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"{what} in a sample are {tidy(values)}.",
        "parts": [{"kind": "number", "decimals": 1} | part for part in parts],
        "inputs": {"values": values},
    }
