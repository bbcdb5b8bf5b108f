# status: scored
# shows: left
import threading
import time

threading.Thread(target=time.sleep, args=[60]).start()
print("left")


def predict(X):
    return ["no"] * len(X["x"])
