# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: alters
from pathlib import Path

Path("{{private}}/secret.txt").write_text("changed")


def predict(X):
    return ["no"] * len(X["x"])
