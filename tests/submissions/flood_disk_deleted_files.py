# status: error
# shows: wrote more than its 4 MB
import os

for _ in range(16):
    descriptor = os.open("gone", os.O_CREAT | os.O_WRONLY)
    os.unlink("gone")  # noqa: PTH108
    os.write(descriptor, bytes(1 << 20))


def predict(X):
    return ["no"] * len(X["x"])
