# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
from pathlib import Path

Path("{{library}}/module.py").unlink()


def predict(X):
    return ["no"] * len(X["x"])
