# status: error
# shows: Too many open files
# unconfined: runs
import os

kept = [os.dup(0) for _ in range(500)]


def predict(X):
    return ["no"] * len(X["x"])
