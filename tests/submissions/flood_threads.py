# status: error
# shows: too many threads
import threading
import time

for _ in range(200):
    threading.Thread(target=time.sleep, args=[10], daemon=True).start()


def predict(X):
    return ["no"] * len(X["x"])
