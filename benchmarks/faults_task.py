"""The drill's task. Every submission is off by its own amount, so each has its own right score."""

import random
from statistics import fmean

THREADS = 7  # by which a slow submission can be seen, from outside, to be running
MANIFEST = """title = "A line"
kind = "regression"
target = "y"
train = "train.csv"
hidden = "hidden.csv"
metrics = ["mse"]
"""
LINGER = f"""import threading, time
for _ in range({THREADS - 1}):
    threading.Thread(target=time.sleep, args=[60], daemon=True).start()
time.sleep({{seconds}})
"""


def _rows(seed):
    rng = random.Random(seed)
    drawn = [[round(rng.gauss(0, 1), 3) for _ in range(3)] for _ in range(400)]
    return [(a, b, round(3 * a + 3 * b + noise, 3)) for a, b, noise in drawn]


TRAIN, HIDDEN = _rows(1), _rows(2)


def code(number, seconds=0):
    linger = LINGER.format(seconds=seconds) if seconds else ""
    return f'{linger}def predict(X):\n    return 3 * X["a"] + 3 * X["b"] + {number / 500}\n'


def right_score(number):
    return fmean((3 * a + 3 * b + number / 500 - y) ** 2 for a, b, y in HIDDEN)


def write(folder):
    folder.mkdir()
    for name, rows in [("train.csv", TRAIN), ("hidden.csv", HIDDEN)]:
        (folder / name).write_text("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows))
    (folder / "task.toml").write_text(MANIFEST)
    (folder / "reference.py").write_text(code(0))
    (folder / "prompt.md").write_text("Predict `y`.")
    (folder / "starter.py").write_text("model = None\n")
