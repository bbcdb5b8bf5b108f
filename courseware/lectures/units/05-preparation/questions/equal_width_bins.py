from grader.authoring.kit import tidy

TOPIC = "bins-and-logs"


def generate(rng):
    what = rng.choice(["ages", "call lengths", "basket totals", "daily rainfalls"])
    low, width = rng.randint(5, 25), rng.randint(6, 20)
    edges = [low + i * width for i in range(4)]
    values = rng.sample([low, edges[3], *rng.sample(range(low + 1, edges[3]), 7)], 9)
    counts = [sum(min((v - low) // width, 2) == i for v in values) for i in range(3)]
    return {
        "kind": "table",
        "prompt": f"The {what} {tidy(values)} are put into 3 bins of equal width, from the least "
        "to the greatest. A value on an inner edge goes in the higher bin. How many are in each?",
        "rows": ["Values"],
        "columns": ["Low", "Middle", "High"],
        "answer": [counts],
        "mistakes": [
            (
                "equal frequency for equal width",
                [[3, 3, 3]],
                "Split the range evenly, not the rows.",
            )
        ],
        "explanation": f"The width is ({edges[3]} − {low}) / 3 = {width}, so the edges are "
        f"{tidy(edges)}. In order the values are {tidy(sorted(values))}: counts of {tidy(counts)}.",
        "inputs": {"values": values},
    }
