# status: error
# shows: PermissionError
# unconfined: runs
import os

for _ in range(50):
    if os.fork() == 0:
        os._exit(0)


def predict(X):
    return ["no"] * len(X["x"])
