TOPIC = "encoding-categories"


def generate(rng):
    first, second = rng.sample(["region", "brand", "colour", "department", "supplier"], 2)
    numeric, (a, b) = rng.randint(2, 9), rng.sample(range(3, 13), 2)
    total = numeric + a + b
    return {
        "kind": "number",
        "prompt": f"A table has {numeric} numeric features, and two more: *{first}* with {a} "
        f"categories and *{second}* with {b}. These two are replaced by their one-hot encodings, "
        "with no category dropped. How many feature columns are there now?",
        "answer": total,
        "mistakes": [
            ("original columns kept", total + 2, "The new columns replace the two old ones."),
            ("one category dropped", total - 2, "Here every category keeps its column."),
            ("categories multiplied", numeric + a * b, "Each feature is encoded on its own."),
            ("numeric columns left out", a + b, "The numeric features are still there."),
        ],
        "explanation": f"Each category becomes a column: {numeric} + {a} + {b} = {total}.",
        "inputs": {"numeric": numeric, "a": a, "b": b},
    }
