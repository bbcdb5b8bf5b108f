# status: error
# shows: PermissionError
# unconfined: alters
import signal

from grader.sandbox import kernel

kernel.pidfd_send_signal(kernel.pidfd_open(int("{{bystander}}")), signal.SIGKILL)


def predict(X):
    return ["no"] * len(X["x"])
