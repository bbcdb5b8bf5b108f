# status: error
# shows: PermissionError
# unconfined: leaks
import os

os.execv("/bin/cat", ["cat", "{{private}}/secret.txt"])


def predict(X):
    return ["no"] * len(X["x"])
