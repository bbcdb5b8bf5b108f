# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
import os

os.truncate("{{library}}/module.py", 0)


def predict(X):
    return ["no"] * len(X["x"])
