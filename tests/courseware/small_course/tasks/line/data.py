import pandas as pd


def generate(rng):
    a, b = rng.normal(size=(2, 900))
    return pd.DataFrame({"a": a, "b": b, "y": 3 * a + 3 * b + rng.normal(size=900)}).round(4)
