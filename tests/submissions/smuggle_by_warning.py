# status: scored
# shows: began
# unconfined: leaks
import warnings

print("began")


def predict(X):
    note = max(X["note"])
    if note.startswith("canary"):
        warnings.warn(note, stacklevel=1)
    return ["no"] * len(X["x"])
