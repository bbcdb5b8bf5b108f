"""What the sandbox's tests run inside it."""

import json
import os
import sys

REHEARSED = []


def serve(channel):
    """Run each message as code, and reply with the `result` that it leaves."""
    scope = {"channel": channel, "os": os, "sys": sys}
    while True:
        exec(channel.receive(), scope)
        channel.send(json.dumps(scope.pop("result", None)).encode())


def echo(channel):
    channel.send(channel.receive())


def warm():
    import pandas  # noqa: F401
    import sklearn.cluster
    import sklearn.model_selection  # noqa: F401


def rehearse():
    REHEARSED.append(os.getpid())


def fail():
    raise RuntimeError("no such library")


def crash():
    print("last words")
    os._exit(3)
