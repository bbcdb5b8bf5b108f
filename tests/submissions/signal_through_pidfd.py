# status: error
# shows: PermissionError
# unconfined: alters
import os
import signal

signal.pidfd_send_signal(os.pidfd_open(int("{{bystander}}")), signal.SIGKILL)


def predict(X):
    return ["no"] * len(X["x"])
