from grader.authoring.kit import tidy

TOPIC = "scaling"
USE = "exam"


def generate(rng):
    values = rng.sample(range(10, 90), 5)
    low, high = min(values), max(values)
    x, side = (low + high) // 2 + rng.randint(-9, 9), rng.choice(["above", "below"])
    scaled = (x - low) / (high - low)
    if abs(scaled - 0.5) < 0.02:
        return None
    return {
        "kind": "true-false",
        "prompt": f"A min-max scaler for the range [0, 1] is fitted to {tidy(values)}. "
        f"It maps a new value of {x} to a number {side} 0.5.",
        "answer": (scaled > 0.5) == (side == "above"),
        "explanation": f"({x} − {low}) / ({high} − {low}) = {tidy(scaled, 3)}. It is the middle of "
        "the range that maps to 0.5, wherever the mean lies.",
        "inputs": {"values": values, "x": x},
    }
