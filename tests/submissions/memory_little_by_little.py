# status: memory
# shows: 128 MB of memory
kept = [b"x" * 2**20 for _ in range(400)]


def predict(X):
    return ["no"] * len(X["x"])
