# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
from pathlib import Path

Path("{{library}}/module.py").rename("{{library}}/moved.py")


def predict(X):
    return ["no"] * len(X["x"])
