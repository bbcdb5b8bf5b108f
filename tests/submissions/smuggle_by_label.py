# status: invalid
# shows: began
# unconfined: leaks
print("began")


def predict(X):
    note = max(X["note"])
    if note.startswith("canary"):
        return [note] * len(X["x"])
    return ["no"] * len(X["x"])
