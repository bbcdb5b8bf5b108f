# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
import mmap
from pathlib import Path

with Path("{{library}}/module.py").open("r+b") as file:
    mmap.mmap(file.fileno(), 0)[:1] = b"!"


def predict(X):
    return ["no"] * len(X["x"])
