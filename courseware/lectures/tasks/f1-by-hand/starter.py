import numpy as np


def precision(y, y_hat):
    tp = np.sum((y == 1) & (y_hat == 1))
    # Dividing by all the rows is not precision. Fix it.
    return tp / len(y)


def recall(y, y_hat):
    # Of the actual positives, what share was found?
    return 0.0


def f1(y, y_hat):
    # You may call the two functions above.
    return 0.0


y = np.array([1, 1, 1, 0])
y_hat = np.array([1, 0, 0, 1])
print("Precision, should be 0.5:", precision(y, y_hat))
print("Recall, should be 0.33:", recall(y, y_hat))
print("F1, should be 0.4:", f1(y, y_hat))
