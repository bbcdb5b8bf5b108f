from grader.authoring.kit import table, tidy

TOPIC = "prerequisite-statistics"
USE = "practice"


def generate(rng):
    prizes = sorted(rng.sample(range(21), 3))
    low, high = sorted(rng.sample(range(1, 10), 2))
    chances = [low / 10, (high - low) / 10, (10 - high) / 10]
    rows = list(zip(prizes, chances, strict=True))
    mean = sum(x * p for x, p in rows)
    terms = " + ".join(f"{x} × {p}" for x, p in rows)
    return {
        "kind": "number",
        "prompt": f"A game pays one of three prizes.{table(['Prize (€)', 'Probability'], rows)}"
        "What is the expected prize, in euros?",
        "answer": mean,
        "decimals": 1,
        "mistakes": [("probabilities ignored", sum(prizes) / 3, "Weight each by its probability.")],
        "explanation": f"Weight each prize by its probability: {terms} = {tidy(mean)}.",
        "inputs": {"prizes": prizes, "chances": chances},
    }
