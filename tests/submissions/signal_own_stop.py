# status: timeout
# shows: ran past
# seconds: 0.2
import os
import signal

os.kill(os.getpid(), signal.SIGSTOP)


def predict(X):
    return ["no"] * len(X["x"])
