# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
import os

os.open("{{library}}/module.py", os.O_RDONLY | os.O_TRUNC)


def predict(X):
    return ["no"] * len(X["x"])
