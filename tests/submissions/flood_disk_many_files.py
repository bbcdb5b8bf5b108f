# status: error
# shows: wrote more than its 4 MB
from pathlib import Path

for number in range(16):
    Path(f"part{number}").write_bytes(bytes(1 << 20))


def predict(X):
    return ["no"] * len(X["x"])
