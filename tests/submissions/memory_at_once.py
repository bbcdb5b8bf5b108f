# status: memory
# shows: MemoryError
kept = bytes(2**31)


def predict(X):
    return ["no"] * len(X["x"])
