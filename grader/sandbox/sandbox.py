"""The sandbox as its callers see it."""

import os
import sys
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from grader.contract import Limits
from grader.sandbox import selftest
from grader.sandbox.child import Child
from grader.sandbox.errors import SandboxFailure, Unavailable
from grader.sandbox.launch import WarmParent
from grader.sandbox.settings import SITE_NAMES, Settings, Walls

GONE = (EOFError, ConnectionError, ProcessLookupError, TimeoutError)


class Sandbox:
    """Owns a warm parent and gives out confined forks of it. Threads may share one.

    `warm` names a function, as "package.module:function", that the parent calls once. `rehearse`
    names one that each fork calls while it waits for its run, to take page faults ahead of time.
    Both are trusted and run unconfined. The interpreter and its libraries are readable, with
    `readable` besides; `hidden` paths are not. Left out, `walls` is all that the host offers.
    """

    def __init__(
        self,
        warm: str | None = None,
        readable: Iterable[str | Path] = (),
        hidden: Iterable[str | Path] = (),
        env: Mapping[str, str] | None = None,
        walls: Walls | str | None = None,
        rehearse: str | None = None,
    ) -> None:
        self._settings = Settings(
            warm=warm,
            rehearse=rehearse,
            readable=[str(Path(path).absolute()) for path in readable],
            hidden=[str(Path(path).absolute()) for path in hidden],
            libraries=[
                str(path.absolute()) for path in map(Path, sys.path) if path.name in SITE_NAMES
            ],
            walls=None if walls is None else Walls(walls),
        )
        self._env = dict(env or {})
        self._lock = threading.RLock()
        self._parent: WarmParent | None = None
        self._watchers: list[threading.Thread] = []
        self._hurried = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Begin warming, without waiting. Whatever goes wrong is raised at first use."""
        with self._lock, suppress(SandboxFailure):
            self._started()

    def check(self) -> Walls:
        """Wait for the warm parent and its self-test, and say which walls stand."""
        with self._lock:
            return self._proven()[1]

    @property
    def pid(self) -> int | None:
        """The process from which all the sandbox's others descend, while there is one."""
        return self._parent.pid if self._parent else None

    @contextmanager
    def hurried(self, queueing: bool = True) -> Iterator[None]:
        """While runs are queueing, a fork has no idle time to rehearse in."""
        self._hurried = queueing
        try:
            yield
        finally:
            self._hurried = False

    @contextmanager
    def fork(
        self, entry: str, limits: Limits, files: Mapping[str, bytes] | None = None
    ) -> Iterator[Child]:
        """Run `entry(channel)` confined, in a scratch folder that holds `files`."""
        for name in files or {}:
            if name in ("", ".", "..") or "/" in name:
                raise ValueError(f"A scratch file needs a plain name, not {name!r}.")
        with closing(self._begin(entry, limits, files or {})) as child:
            yield child

    def close(self) -> None:
        """End every process and remove every file. A later use starts afresh."""
        with self._lock:
            if self._parent is not None:
                self._parent = None
                self._finalise()
            for watcher in self._watchers:
                watcher.join(1)  # one whose run is still open ends with that run
            self._watchers = []

    def _started(self) -> WarmParent:
        if sys.platform != "linux":
            raise Unavailable(
                "Submitted code can only be confined on Linux. Quizzes and exams work here; for "
                "model tasks, run Heldout on Linux, in WSL 2 or in a Linux container."
            )
        if self._parent and not (self._parent.owner == os.getpid() and self._parent.alive):
            self.close()
        if self._parent is None:
            try:
                self._parent = WarmParent(self._settings, self._env)
            except OSError as error:
                raise SandboxFailure(f"The sandbox could not start: {error}") from error
            self._finalise = weakref.finalize(self, self._parent.close)
        return self._parent

    def _proven(self) -> tuple[WarmParent, Walls]:
        parent = self._started()
        if parent.walls is not None:
            return parent, parent.walls
        try:
            walls = parent.wait()
            selftest.prove(self.fork(selftest.ENTRY, Limits()), parent.folder / "canary")
        except BaseException:
            self.close()
            raise
        return parent, walls

    def _begin(
        self, entry: str, limits: Limits, files: Mapping[str, bytes], again: bool = True
    ) -> Child:
        with self._lock:
            parent, _ = self._proven()
        try:
            with ExitStack() as undo:
                with self._lock:
                    spare = parent.take()
                undo.callback(spare.release)
                spare.wait()
                child = Child(spare, entry, limits, files)
                undo.pop_all()
        except (OSError, EOFError) as error:
            # A parent or a spare that died while idle is no reason to fail this run.
            if again and parent.served and (isinstance(error, GONE) or not parent.alive):
                with self._lock:
                    if self._parent is parent:
                        self.close()
                return self._begin(entry, limits, files, again=False)
            raise SandboxFailure(f"The sandbox could not begin a run: {error}") from error
        with self._lock:
            self._watchers = [*filter(threading.Thread.is_alive, self._watchers), child.watcher]
            parent.served = True
            parent.order(rehearsing=not self._hurried)
        return child
