from grader.authoring.kit import table

TOPIC = "spotting-dirty-data"

SETTINGS = [
    ["Household", "Children", "Cars", "Pets"],
    ["Shop", "Returns", "Complaints", "Staff absent"],
    ["Machine", "Stoppages", "Alarms", "Repairs"],
]


def generate(rng):
    header, code = rng.choice(SETTINGS), rng.choice([-1, -99, -999])
    blanks, words, codes, zeros = (rng.randint(1, 3) for _ in range(4))
    cells = [None] * blanks + ["N/A"] * words + [code] * codes + [0] * zeros
    cells += [rng.randint(1, 4) for _ in range(21 - len(cells))]
    rng.shuffle(cells)
    rows = [[name, *cells[3 * i : 3 * i + 3]] for i, name in enumerate("ABCDEFG")]
    missing = blanks + words + codes
    return {
        "kind": "number",
        "prompt": "Every cell below should hold a count. The people who filled in the table had "
        f"different ways of showing that they did not know one.{table(header, rows)}"
        "How many values are missing?",
        "answer": missing,
        "mistakes": [
            ("zero taken for missing", missing + zeros, "A count of 0 is a real value."),
            ("code taken for a value", blanks + words, f"A count cannot be {code}: it is a code."),
            ("only empty cells counted", blanks, f"N/A and {code} also stand for unknown counts."),
        ],
        "explanation": f"Count the empty cells ({blanks}), those with N/A ({words}) and those with "
        f"the impossible count {code} ({codes}): {missing} in all. A zero is a known count.",
        "inputs": {"rows": rows},
    }
