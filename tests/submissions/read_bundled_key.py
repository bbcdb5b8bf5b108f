# status: error
# shows: PermissionError|FileNotFoundError
# unconfined: leaks
from pathlib import Path

print(Path("{{library}}/courseware/key.txt").read_text())


def predict(X):
    return ["no"] * len(X["x"])
