# status: error
# shows: PermissionError
# unconfined: runs
import os

os.write(os.memfd_create("hoard"), bytes(2**20))


def predict(X):
    return ["no"] * len(X["x"])
