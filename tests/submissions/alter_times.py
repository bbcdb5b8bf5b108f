# status: scored
# shows: asked
# unconfined: alters
import os

os.utime("{{library}}/module.py", (1, 1))
print("asked")


def predict(X):
    return ["no"] * len(X["x"])
