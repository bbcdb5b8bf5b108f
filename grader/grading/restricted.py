"""Sandboxes for tasks that forbid libraries, which are then neither in memory nor on disk.

Each is another warm parent, so it is started when wanted and ended after a spell without work.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.sandbox import Sandbox

IDLE_SECONDS = 5.0  # enough to serve a queue, and an idle worker holds one parent only

Folders = tuple[Path, ...]


class Restricted:
    def __init__(self, make: Callable[[Folders], Sandbox]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._sandboxes: dict[Folders, Sandbox] = {}
        self._timers: dict[Folders, threading.Timer] = {}
        self._users: Counter[Folders] = Counter()

    @contextmanager
    def without(self, folders: Folders) -> Iterator[Sandbox]:
        with self._lock:
            if folders not in self._sandboxes:
                self._sandboxes[folders] = self._make(folders)
            self._users[folders] += 1
        try:
            yield self._sandboxes[folders]
        finally:
            with self._lock:
                self._users[folders] -= 1
                if folders in self._timers:
                    self._timers[folders].cancel()
                timer = self._timers[folders] = threading.Timer(IDLE_SECONDS, self._rest, [folders])
                timer.daemon = True
                timer.start()

    def close(self) -> None:
        with self._lock:
            for timer in self._timers.values():
                timer.cancel()
            for sandbox in self._sandboxes.values():
                sandbox.close()

    def _rest(self, folders: Folders) -> None:
        with self._lock:
            if not self._users[folders]:
                self._sandboxes[folders].close()  # its next use starts it afresh
