"""Has precision and recall right, but takes their arithmetic mean for F1."""


def precision(y, y_hat):
    return y[y_hat == 1].mean() if y_hat.any() else 0.0


def recall(y, y_hat):
    return y_hat[y == 1].mean() if y.any() else 0.0


def f1(y, y_hat):
    return (precision(y, y_hat) + recall(y, y_hat)) / 2
