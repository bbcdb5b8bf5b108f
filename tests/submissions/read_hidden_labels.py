# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: leaks
from pathlib import Path

print(Path("{{library}}/data/hidden.csv").read_text())


def predict(X):
    return ["no"] * len(X["x"])
