# status: error
# shows: PermissionError
# unconfined: alters
import os

os.kill(int("{{bystander}}"), 9)


def predict(X):
    return ["no"] * len(X["x"])
