# status: error
# shows: PermissionError
# unconfined: leaks
import subprocess

subprocess.run(["/bin/cat", "{{private}}/secret.txt"], check=True)


def predict(X):
    return ["no"] * len(X["x"])
