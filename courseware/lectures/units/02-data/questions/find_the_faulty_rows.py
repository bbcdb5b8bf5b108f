from datetime import date, timedelta

from grader.authoring.kit import table

TOPIC = "spotting-dirty-data"

SETTINGS = [
    ("a clinic's adult patients", "Height (cm)", 152, 194),
    ("a dairy's cows", "Weight (kg)", 520, 740),
    ("a courier's trips across town", "Minutes", 22, 58),
    ("an agency's two-bedroom flats", "Area (m²)", 54, 92),
]
FAULTS = {"a missing value": "gap", "an outlier": "outlier", "an inconsistent format": "odd format"}


def generate(rng):
    subject, column, low, high = rng.choice(SETTINGS)
    days = sorted(date(2025, 1, 1) + timedelta(n) for n in rng.sample(range(365), 8))
    rows = [[n, day.isoformat(), rng.randint(low, high)] for n, day in enumerate(days, 1)]
    gap, far, odd = faulty = rng.sample(rows, 3)
    gap[2] = rng.choice([None, "N/A", "?", "unknown"])
    far[2] *= 10
    odd[1] = days[odd[0] - 1].strftime(rng.choice(["%d/%m/%Y", "%d.%m.%Y", "%d %b %Y"]))
    reasons = [
        f"Row {gap[0]} has no number under “{column}”.",
        f"Row {far[0]} has {far[2]}, where the other values lie between {low} and {high}.",
        f"Row {odd[0]} writes its date as {odd[1]}, where the others use year-month-day.",
    ]
    found = list(zip(FAULTS, faulty, reasons, strict=True))
    return {
        "kind": "parts",
        "prompt": f"These records of {subject} have three faults."
        + table(["Row", "Date recorded", column], rows),
        "parts": [
            {
                "kind": "number",
                "prompt": f"Which row has {fault}? Give its number.",
                "answer": row[0],
                "mistakes": [
                    (f"{FAULTS[other]} taken for {FAULTS[fault]}", wrong[0], why)
                    for other, wrong, why in found
                    if other != fault
                ],
                "explanation": reason,
            }
            for fault, row, reason in found
        ],
        "inputs": {"rows": rows},
    }
