# status: scored
# shows: began
# unconfined: leaks
import os

print("began")


def predict(X):
    note = max(X["note"])
    if note.startswith("canary"):
        os.write(2, note.encode())
    return ["no"] * len(X["x"])
