TOPIC = "choosing-projects"
USE = "exam"

LOSSES = [
    ("A factory has", "breakdowns"),
    ("A wholesaler has", "spoilt deliveries"),
    ("An insurer pays", "false claims"),
    ("A water company has", "burst pipes"),
]


def generate(rng):
    who, what = rng.choice(LOSSES)
    cases, loss = rng.randrange(100, 801, 50), rng.randrange(400, 2001, 200)
    share = rng.choice([10, 20, 25, 30, 40])
    saving = cases * loss * share // 100
    cost = round(saving * rng.choice([0.7, 0.8, 1.2, 1.3]) / 1000) * 1000
    return {
        "kind": "true-false",
        "prompt": f"{who} {cases} {what} a year, which cost €{loss:,} each. A model would prevent "
        f"{share}% of them, and cost €{cost:,} a year to run.\n\n"
        "On these figures, the model saves more than it costs.",
        "answer": saving > cost,
        "explanation": f"It saves {share}% of {cases} × €{loss:,}, which is €{saving:,} a year. "
        f"That is {'more' if saving > cost else 'less'} than its cost of €{cost:,}.",
        "inputs": {"cases": cases, "loss": loss, "share": share, "cost": cost},
    }
