# status: timeout
# shows: ran past
# seconds: 0.2
import signal
import time

signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
while time.process_time() < 20:
    pass


def predict(X):
    return ["no"] * len(X["x"])
