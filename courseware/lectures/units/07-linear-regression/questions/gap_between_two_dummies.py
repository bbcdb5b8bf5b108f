from grader.authoring.kit import table

TOPIC = "polynomials-and-dummies"


def generate(rng):
    reference, first, second = rng.sample(["North", "South", "East", "West"], 3)
    base, rate, extra = rng.randrange(200, 400, 10), rng.randint(6, 14), rng.randint(5, 20)
    up, down = rng.randrange(30, 150, 5), -rng.randrange(20, 100, 5)
    model = table(["Intercept", "Area (m²)", first, second], [[base, rate, up, down]])
    return {
        "kind": "number",
        "prompt": f"A linear model of rent in euros has dummies for districts, with {reference} as "
        f"the reference. These are its coefficients.{model}"
        f"A flat in {first} is {extra} m² larger than one in {second}. "
        "How much higher is its predicted rent?",
        "answer": (gap := rate * extra + up - down),
        "unit": "€",
        "mistakes": [
            ("compared with the reference", gap + down, f"The other flat is in {second}."),
            ("dummies added", gap + 2 * down, "Subtract one district's term from the other's."),
            ("intercept included", gap + base, "Both flats have the intercept, so it cancels."),
        ],
        "explanation": f"Area adds {rate} × {extra} = {rate * extra}, and the districts differ by "
        f"{up} − ({down}) = {up - down}. Together that is €{gap}.",
        "inputs": {"theta": [base, rate, up, down], "extra": extra},
    }
