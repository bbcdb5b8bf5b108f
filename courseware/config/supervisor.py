"""Keeping the web server and the worker running, and stopping them together.

Each runs in a process group of its own, so that all of it can be stopped, and watches a pipe from
the supervisor, so that it stops even if the supervisor is killed outright.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

LIFELINE = "HELDOUT_SUPERVISED"
PATIENCE = 3  # seconds to finish before being killed; an interrupted job is run again


def stop_with_supervisor() -> bool:
    """Whether there is one, which has then set the site up."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    supervised = bool(os.environ.pop(LIFELINE, ""))
    if supervised:
        threading.Thread(target=watch, daemon=True).start()
    return supervised


class Service:
    def __init__(self, *arguments: str) -> None:
        self.arguments = arguments
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "courseware", *self.arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {LIFELINE: "1"},
            process_group=0,
        )

    @property
    def stopped(self) -> bool:
        return self.process.poll() is not None

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def revive(self) -> None:
        if self.stopped:
            with suppress(OSError):  # the log may be on a full disk
                os.write(
                    2, f"The {self.arguments[0]} process stopped. Starting it again.\n".encode()
                )
            self.kill()
            self.process = self._start()


def stop_signal() -> threading.Event:
    asked = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, lambda *_: asked.set())
    return asked


def stop(services: list[Service]) -> None:
    for service in services:
        service.process.terminate()
    deadline = time.monotonic() + PATIENCE
    for service in services:
        with suppress(subprocess.TimeoutExpired):
            service.process.wait(max(0, deadline - time.monotonic()))
        service.kill()
