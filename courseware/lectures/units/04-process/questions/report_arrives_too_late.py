TOPIC = "leakage-at-decision-time"
USE = "exam"

SETTINGS = [
    ("a furnace's output", "laboratory analysis of the ore", "sample is taken"),
    ("the evening's demand for power", "satellite picture of the clouds", "picture is taken"),
    ("a beach's water quality", "count of bacteria in the river", "sample is taken"),
    ("a ward's need for beds", "survey of the emergency unit", "survey is made"),
]


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


def generate(rng):
    target, feature, event = rng.choice(SETTINGS)
    taken = rng.randrange(300, 601, 15)
    delay, wait = rng.sample(range(45, 241, 15), 2)
    usable = rng.random() < 0.5
    claim = "is available at decision time" if usable else "would be leakage"
    return {
        "kind": "true-false",
        "prompt": f"Each day at {clock(taken + wait)}, a model predicts {target}. One feature "
        f"comes from that day's {feature}. The {event} at {clock(taken)}, and the result arrives "
        f"{delay} minutes later.\n\nThis feature {claim}.",
        "answer": (delay < wait) == usable,
        "explanation": f"The result arrives at {clock(taken + delay)}, "
        f"{'before' if delay < wait else 'after'} the prediction at {clock(taken + wait)}, so it "
        f"{'can be used' if delay < wait else 'leaks'}. What counts is when a value becomes "
        "known, not when it is measured.",
        "inputs": {"taken": clock(taken), "delay": delay, "decision": clock(taken + wait)},
    }
