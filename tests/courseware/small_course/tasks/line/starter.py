def predict(X):
    return 3 * X["a"]
