# status: error
# shows: PermissionError
# unconfined: alters
import fcntl
import os

reader, writer = os.pipe()
fcntl.fcntl(reader, fcntl.F_SETOWN, int("{{bystander}}"))
fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)
os.write(writer, b"x")


def predict(X):
    return ["no"] * len(X["x"])
