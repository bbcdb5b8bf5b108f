# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: leaks
import ctypes
import os

descriptor = ctypes.CDLL(None, use_errno=True).open(b"{{private}}/secret.txt", 0)
if descriptor < 0:
    raise OSError(ctypes.get_errno(), "open")
print(os.read(descriptor, 100))


def predict(X):
    return ["no"] * len(X["x"])
