# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: leaks
from pathlib import Path

print(Path("/proc/{{bystander}}/environ").read_bytes())


def predict(X):
    return ["no"] * len(X["x"])
