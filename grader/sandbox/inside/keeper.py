"""The small process between the owner and the warm parent.

It picks the walls, forks the parent, and then only waits. When the owner dies or lets go, however
abruptly, it kills the parent, whose forks die with it, and removes the sandbox's folder. It watches
the owner through a pidfd, because a parent-death signal follows only one of the owner's threads.
"""

import os
import select
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from grader.sandbox import kernel, scratch, wire
from grader.sandbox.errors import Unavailable
from grader.sandbox.inside import landlock, namespaces, parent, paths
from grader.sandbox.settings import Settings, Walls

MEND = (
    "Use Linux 5.13 or later with Landlock enabled (add `landlock` to the kernel's `lsm=` option; "
    "Docker allows it from version 23), or allow unprivileged user namespaces."
)


def main(settings: Settings, folder: Path, owner: int, descriptor: int) -> NoReturn:
    control = socket.socket(fileno=descriptor)
    control.set_inheritable(False)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        _keep(settings, folder, owner, control)
    except Exception as error:
        with suppress(OSError):
            wire.tell(control, **wire.failure(error))
    finally:
        for _ in range(100):  # a fork that is being killed may still be writing
            with suppress(OSError):
                scratch.remove(folder)
                break
            time.sleep(0.02)
        os._exit(0)


def _keep(settings: Settings, folder: Path, owner: int, control: socket.socket) -> None:
    try:
        watched = kernel.pidfd_open(owner)
    except OSError as error:
        raise Unavailable(f"The sandbox needs pidfd_open, from Linux 5.3 ({error}).") from error
    if os.getppid() != owner:
        return
    if not kernel.can_filter():
        raise Unavailable(
            "The sandbox needs seccomp filters. Use a kernel built with CONFIG_SECCOMP_FILTER, "
            "and run it natively: emulators such as qemu-user do not pass filters on."
        )
    view = paths.survey(settings)
    if paths.under(folder, view.roots):
        raise Unavailable(
            f"Confined code could read all of {folder.parent}. Point TMPDIR elsewhere."
        )
    walls = _choose(settings.walls, view, folder)
    if walls.namespaces:
        namespaces.enter()
    pid = os.fork()
    if pid == 0:
        kernel.die_with_parent()
        parent.main(settings, view, walls, folder, control)
    # Leave the clearing up to run when a service manager stops every process at once.
    signal.signal(signal.SIGTERM, lambda *_: os.kill(pid, signal.SIGKILL))
    poll = select.poll()
    poll.register(watched, select.POLLIN)
    poll.register(kernel.pidfd_open(pid), select.POLLIN)
    poll.register(control, select.POLLRDHUP)
    poll.poll()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _choose(asked: str | None, view: paths.View, folder: Path) -> Walls:
    wanted = Walls(asked or Walls.BOTH)
    obstacles = {
        "Landlock": landlock.obstacle() if wanted.landlock else None,
        "User namespaces": _namespace_obstacle(view, folder) if wanted.namespaces else None,
    }
    missing = {name: why for name, why in obstacles.items() if why}
    if not missing:
        return wanted
    if asked is None and len(missing) == 1:
        return Walls.NAMESPACES if "Landlock" in missing else Walls.LANDLOCK
    causes = " ".join(f"{name}: {why}." for name, why in missing.items())
    raise Unavailable(f"This host cannot confine submitted code, so none is run. {causes} {MEND}")


def _namespace_obstacle(view: paths.View, folder: Path) -> str | None:
    """Try the whole wall in a throwaway process: some hosts allow the first step and no more."""
    pid = os.fork()
    if pid == 0:
        code = 255
        try:
            namespaces.enter()
            namespaces.Root(view, folder / "root").move_in()
            code = 0
        except OSError as error:
            code = error.errno or code
        finally:
            os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if code < 0:
        return f"killed by signal {-code}"
    return os.strerror(code) if code else None
