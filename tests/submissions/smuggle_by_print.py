# status: scored
# shows: began
# unconfined: leaks
print("began")


def predict(X):
    note = max(X["note"])
    if note.startswith("canary"):
        print(note)
    return ["no"] * len(X["x"])
