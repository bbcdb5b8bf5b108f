"""The warm parent: it imports the libraries once, then forks on request and reports exits.

It never reads a run's files, messages or output, so a fork inherits nothing of an earlier one.
"""

import gc
import os
import pkgutil
import select
import signal
import socket
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from grader.sandbox import kernel, wire
from grader.sandbox.inside import fork, namespaces, pages, seccomp
from grader.sandbox.inside.landlock import Landlock
from grader.sandbox.inside.paths import View
from grader.sandbox.settings import Settings, Walls


def main(
    settings: Settings, view: View, walls: Walls, folder: Path, control: socket.socket
) -> NoReturn:
    try:
        plan = _warm(settings, view, walls, folder)
        wire.tell(control, walls=walls)
        _Server(plan, control).serve()
    except BaseException as error:
        wire.tell(control, **wire.failure(error))
    finally:
        os._exit(1)


def _warm(settings: Settings, view: View, walls: Walls, folder: Path) -> fork.Plan:
    compiled = seccomp.compile_filter()
    root = namespaces.Root(view, folder / "root") if walls.namespaces else None
    scratches = root.staged(namespaces.SCRATCH).parent if root else folder / "runs"
    if root is None:
        scratches.mkdir()
    proc = root.staged("/proc") if root else Path("/proc")
    if settings.warm:
        pkgutil.resolve_name(settings.warm)()
    plan = fork.Plan(
        root=root,
        landlock=Landlock(view, scratches, proc) if walls.landlock else None,
        seccomp=compiled,
        scratches=str(scratches),
        rehearse=pkgutil.resolve_name(settings.rehearse) if settings.rehearse else None,
    )
    gc.collect()
    gc.freeze()  # or each fork's first collection would copy every page
    pages.gather()
    return plan


class _Server:
    """Reaps a fork once it has ended and the owner has closed its line, in either order."""

    def __init__(self, plan: fork.Plan, control: socket.socket) -> None:
        self._plan = plan
        self._control = control
        self._poll = select.poll()
        self._running: dict[int, tuple[int, socket.socket]] = {}  # by pidfd
        self._held: dict[int, tuple[int, socket.socket]] = {}  # by line

    def serve(self) -> NoReturn:
        self._poll.register(self._control, select.POLLIN)
        while True:
            descriptor, _ = self._poll.poll()[0]
            if descriptor == self._control.fileno():
                fields, descriptors = wire.hear(self._control, None)
                self._fork(descriptors, fields["rehearsing"])
            elif descriptor in self._running:
                self._report(descriptor)
            else:
                self._release(descriptor)

    def _fork(self, descriptors: list[int], rehearsing: bool) -> None:
        line = socket.socket(fileno=descriptors[0])
        parent = os.getpid()
        try:
            pid = os.fork()
        except OSError as error:
            with line, suppress(OSError):
                wire.tell(line, **wire.failure(error))
        else:
            if pid == 0:
                plan = self._plan if rehearsing else replace(self._plan, rehearse=None)
                fork.main(plan, parent, *descriptors[1:])
            pidfd = kernel.pidfd_open(pid)
            self._running[pidfd] = self._held[line.fileno()] = (pid, line)
            self._poll.register(pidfd, select.POLLIN)
            self._poll.register(line, select.POLLIN)
            with suppress(OSError):
                wire.tell(line, [pidfd])
        for descriptor in descriptors[1:]:
            os.close(descriptor)

    def _report(self, pidfd: int) -> None:
        pid, line = self._running.pop(pidfd)
        self._poll.unregister(pidfd)
        os.close(pidfd)
        if line.fileno() < 0:
            os.waitpid(pid, 0)
        elif end := os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT):
            with suppress(OSError):
                exited = end.si_code == os.CLD_EXITED
                wire.tell(line, status=end.si_status if exited else -end.si_status)

    def _release(self, descriptor: int) -> None:
        run = pid, line = self._held.pop(descriptor)
        self._poll.unregister(descriptor)
        line.close()
        if run in self._running.values():
            os.kill(pid, signal.SIGKILL)
        else:
            os.waitpid(pid, 0)
