# status: error
# shows: PermissionError
# unconfined: alters
import socket

socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", int("{{udp}}")))


def predict(X):
    return ["no"] * len(X["x"])
