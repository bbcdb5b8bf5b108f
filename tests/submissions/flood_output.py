# status: error
# shows: printed far too much
for _ in range(64):
    print("x" * 2**20)


def predict(X):
    return ["no"] * len(X["x"])
