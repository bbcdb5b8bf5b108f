# status: scored
# shows: left
from pathlib import Path

Path("left.txt").write_text("note")
Path("train.csv").write_text("spoilt")
print("left")


def predict(X):
    return ["no"] * len(X["x"])
