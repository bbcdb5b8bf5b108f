TOPIC = "kinds-of-learning"
USE = "exam"

DATA = [
    ("A hospital", "scans", "a diagnosis"),
    ("A publisher", "articles", "a subject tag"),
    ("A foundry", "photographs of castings", "a quality grade"),
    ("A wildlife trust", "sound clips", "a species name"),
]
KINDS = ["supervised", "semi-supervised", "unsupervised"]


def generate(rng):
    who, things, label = rng.choice(DATA)
    labelled, rest = rng.randrange(500, 3001, 100), rng.randrange(10_000, 90_001, 5000)
    total, kind = labelled + rest, rng.choice(KINDS)
    rows, labels = {
        "supervised": (labelled, labelled),
        "semi-supervised": (total, labelled),
        "unsupervised": (rng.choice([rest, total]), 0),
    }[kind]
    claim = kind if rng.random() < 0.5 else rng.choice([k for k in KINDS if k != kind])
    return {
        "kind": "true-false",
        "prompt": f"{who} has {total:,} {things}, of which {labelled:,} have {label}. A model "
        f"is trained on {rows:,} of the {things}, with labels for "
        f"{f'{labels:,}' if labels else 'none'} of them.\n\n"
        f"This is best described as {claim} learning.",
        "answer": claim == kind,
        "explanation": f"What counts is what training uses: {labels:,} examples with a label and "
        f"{rows - labels:,} without. That is {kind} learning.",
        "inputs": {"rows": rows, "labels": labels, "claim": claim},
    }
