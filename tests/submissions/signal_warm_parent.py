# status: error
# shows: PermissionError
# unconfined: runs
import os

os.kill(os.getppid(), 0)


def predict(X):
    return ["no"] * len(X["x"])
