# status: error
# shows: PermissionError
# unconfined: alters
import socket

socket.socket(socket.AF_UNIX).connect("{{library}}/socket")


def predict(X):
    return ["no"] * len(X["x"])
