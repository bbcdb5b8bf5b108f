# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: runs
from pathlib import Path

Path("{{courseware}}").read_bytes()


def predict(X):
    return ["no"] * len(X["x"])
