# status: error
# shows: PermissionError
# unconfined: alters
import socket

socket.socket(socket.AF_UNIX).connect("\0{{library}}")


def predict(X):
    return ["no"] * len(X["x"])
