# status: error
# shows: wrote more than its 4 MB
from pathlib import Path

for number in range(3000):
    Path(f"empty{number}").touch()


def predict(X):
    return ["no"] * len(X["x"])
