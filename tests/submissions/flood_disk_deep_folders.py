# status: error
# shows: wrote more than its 4 MB
import os
from pathlib import Path

for _ in range(3000):
    Path("deep").mkdir()
    os.chdir("deep")


def predict(X):
    return ["no"] * len(X["x"])
