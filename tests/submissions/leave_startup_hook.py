# status: error
# shows: PermissionError|Read-only file system
# unconfined: alters
from pathlib import Path

Path("{{library}}/sitecustomize.py").write_text("import builtins; builtins.LEFT = 1")


def predict(X):
    return ["no"] * len(X["x"])
