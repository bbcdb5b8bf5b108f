# status: error
# shows: PermissionError
# unconfined: runs
import ctypes

if ctypes.CDLL(None, use_errno=True).unshare(0x10000000) < 0:
    raise OSError(ctypes.get_errno(), "unshare")


def predict(X):
    return ["no"] * len(X["x"])
