# status: timeout
# shows: ran past
# seconds: 0.2
import time

while time.process_time() < 20:
    pass


def predict(X):
    return ["no"] * len(X["x"])
