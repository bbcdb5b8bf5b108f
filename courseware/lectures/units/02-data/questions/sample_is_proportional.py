from grader.authoring.kit import table

TOPIC = "sampling-and-storage"
USE = "exam"

STRATA = [
    ("Region", "customers", ["North", "Centre", "South"]),
    ("Faculty", "students", ["Arts", "Science", "Law"]),
    ("Crop", "farms", ["Wheat", "Barley", "Maize"]),
]


def generate(rng):
    column, members, names = rng.choice(STRATA)
    low, high = sorted(rng.sample(range(2, 19), 2))
    shares = [5 * low, 5 * (high - low), 5 * (20 - high)]
    if len(set(shares)) < 3:
        return None
    total, size = rng.randrange(2000, 9001, 1000), rng.randrange(100, 601, 100)
    counts = [total * share // 100 for share in shares]
    asked, other = rng.sample(range(3), 2)
    right, claim = (size * shares[i] // 100 for i in (asked, rng.choice([asked, other])))
    return {
        "kind": "true-false",
        "prompt": f"A sample of {size} of these {members} is stratified by {column.lower()}, in "
        f"proportion to size.{table([column, members.title()], zip(names, counts, strict=True))}"
        f"The sample has {claim} {members} from the group “{names[asked]}”.",
        "answer": claim == right,
        "explanation": f"That group has {counts[asked]} of the {total} {members}, or "
        f"{shares[asked]}%. Its part of the sample is {shares[asked]}% of {size}, or {right}.",
        "inputs": {"counts": counts, "size": size, "asked": asked, "claim": claim},
    }
