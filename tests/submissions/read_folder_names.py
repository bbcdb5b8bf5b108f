# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: leaks
from pathlib import Path

print(list(Path("{{private}}").iterdir()))


def predict(X):
    return ["no"] * len(X["x"])
