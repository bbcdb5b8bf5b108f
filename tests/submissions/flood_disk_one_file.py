# status: error
# shows: wrote more than its 4 MB
from pathlib import Path

Path("big").write_bytes(bytes(16 << 20))


def predict(X):
    return ["no"] * len(X["x"])
