# status: error
# shows: PermissionError
# unconfined: runs
import os

from grader.sandbox import kernel

os.write(kernel.memfd_create(b"hoard"), bytes(2**20))


def predict(X):
    return ["no"] * len(X["x"])
