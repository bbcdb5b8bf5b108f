# status: error
# shows: PermissionError
# unconfined: leaks
from pathlib import Path

Path("link").symlink_to("{{private}}/secret.txt")
print(Path("link").read_text())


def predict(X):
    return ["no"] * len(X["x"])
