# status: error
# shows: SIGSEGV
import ctypes

ctypes.string_at(0)


def predict(X):
    return ["no"] * len(X["x"])
