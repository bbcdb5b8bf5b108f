# status: error
# shows: PermissionError
# unconfined: runs
import mmap

kept = mmap.mmap(-1, 2**28)


def predict(X):
    return ["no"] * len(X["x"])
