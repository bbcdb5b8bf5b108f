from grader.authoring.kit import tidy

TOPIC = "encoding-categories"
WORDS = ["bus car ferry train tram", "barley maize oats rice wheat", "ash beech elm oak pine"]


def generate(rng):
    names = rng.sample(rng.choice(WORDS).split(), 4)
    values = rng.sample([*names, rng.choice(names)], 5)
    codes = [sorted(names).index(value) for value in values]
    met = [list(dict.fromkeys(values)).index(value) for value in values]
    return {
        "kind": "table",
        "prompt": f"A column holds {tidy(values)}. Label-encode it, numbering the categories from "
        "0 in alphabetical order.",
        "rows": ["Code"],
        "columns": [f"Row {i}" for i in range(1, 6)],
        "answer": [codes],
        "mistakes": [
            ("counted from 1", [[code + 1 for code in codes]], "The first category gets 0."),
            ("order of appearance", [met], "Sort the categories before you number them."),
        ],
        "explanation": f"{tidy(sorted(names))} get 0, 1, 2, 3. So the column is {tidy(codes)}.",
        "inputs": {"values": values},
    }
