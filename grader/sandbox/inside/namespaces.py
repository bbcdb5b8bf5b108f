"""The namespace wall.

The keeper makes user and pid namespaces, of which the warm parent is the first process. The parent
makes mount, network and host-name namespaces, and assembles a root from read-only binds. Each fork
takes its own mount and IPC namespaces, adds a tmpfs, covers the holes and moves into that root.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from grader.sandbox.inside.paths import View, under
from grader.sandbox.kernel import call
from grader.sandbox.settings import Order

NEW_MOUNT, NEW_UTS, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USER, NEW_PID, NEW_NET = 0x10000000, 0x20000000, 0x40000000
READ_ONLY, NO_SUID, NO_DEV, NO_EXEC = 1, 2, 4, 8
REMOUNT, BIND, RECURSIVE, PRIVATE = 0x20, 0x1000, 0x4000, 0x40000
DETACH = 2

SCRATCH = "/sandbox/scratch"
CLOSED_FOLDER, CLOSED_FILE = "/closed/folder", "/closed/file"
MAPS = "/proc/self/maps"


def enter() -> None:
    """The next process that this one forks is the first of a new pid namespace."""
    user, group = os.geteuid(), os.getegid()
    call("unshare", NEW_USER | NEW_PID)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


class Root:
    def __init__(self, view: View, stage: Path) -> None:
        """Assemble the root at `stage`. Only a process with one thread may."""
        self._stage = str(stage)
        self._holes = [str(hole) for hole in view.holes]
        call("unshare", NEW_MOUNT | NEW_NET | NEW_UTS | NEW_IPC)
        call("sethostname", b"sandbox", 7)
        _mount(None, "/", RECURSIVE | PRIVATE)
        stage.mkdir(exist_ok=True)
        _mount("tmpfs", self._stage, NO_SUID, "size=1m,mode=755")
        self._place(SCRATCH, folder=True)
        self._place(MAPS, folder=False)
        self._place(CLOSED_FOLDER, folder=True).chmod(0)
        self._place(CLOSED_FILE, folder=False).chmod(0)
        for name in view.names:
            self._copy_links(name, view)
        for root in view.roots:
            _mount(str(root), str(self._place(str(root), root.is_dir())), BIND | RECURSIVE)
        for point in _mount_points():
            if point.is_relative_to(stage):
                # The kernel refuses a remount that would lift a restriction set outside.
                kept = os.statvfs(point).f_flag & (NO_DEV | NO_EXEC)
                _mount(None, str(point), REMOUNT | BIND | READ_ONLY | NO_SUID | kept)

    def staged(self, path: str) -> Path:
        return Path(self._stage + path)

    def move_in(self) -> None:
        call("unshare", NEW_MOUNT | NEW_IPC)
        _mount("tmpfs", self._stage + SCRATCH, NO_SUID | NO_DEV, "mode=700")
        _mount(MAPS, self._stage + MAPS, BIND)
        os.chdir(self._stage)
        call("pivot_root", b".", b".")
        call("umount2", b".", DETACH)
        os.chdir(SCRATCH)

    def seal(self, order: Order) -> None:
        """Done last, so that it covers a hole which appeared while the fork waited."""
        for hole in self._holes:
            with suppress(FileNotFoundError, PermissionError):  # then the run cannot reach it
                _mount(CLOSED_FOLDER if Path(hole).is_dir() else CLOSED_FILE, hole, BIND)
        quota = f"size={order.scratch_bytes},nr_inodes={order.scratch_files}"
        _mount(None, SCRATCH, REMOUNT | NO_SUID | NO_DEV, quota)

    def _place(self, path: str, folder: bool) -> Path:
        place = self.staged(path)
        place.parent.mkdir(parents=True, exist_ok=True)
        if folder:
            place.mkdir(exist_ok=True)
        else:
            place.touch()
        return place

    def _copy_links(self, name: Path, view: View) -> None:
        """Make the name lead to the same place inside, as /lib leads to /usr/lib."""
        for step in (*reversed(name.parents), name):
            link = step.parent.resolve() / step.name
            if link.is_symlink():
                copy = self.staged(str(link))
                if not under(link, view.roots) and not copy.is_symlink():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.symlink_to(link.resolve())
                self._copy_links(link.parent / link.readlink(), view)


def _mount(source: str | None, target: str, flags: int, options: str = "") -> None:
    name = None if source is None else os.fsencode(source)
    call("mount", name, os.fsencode(target), b"tmpfs", flags, options.encode())


def _mount_points() -> list[Path]:
    lines = Path("/proc/self/mountinfo").read_bytes().splitlines()
    return [
        Path(os.fsdecode(re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), line.split()[4])))
        for line in lines
    ]
