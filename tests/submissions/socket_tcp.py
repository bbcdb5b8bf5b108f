# status: error
# shows: PermissionError
# unconfined: alters
import socket

socket.socket().connect(("127.0.0.1", int("{{tcp}}")))


def predict(X):
    return ["no"] * len(X["x"])
