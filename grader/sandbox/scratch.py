"""A run's scratch folder: filling it and removing it.

Confined code shapes this folder, so nothing here recurses, follows a link or trusts a mode.
"""

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from grader.sandbox.errors import SandboxFailure

RESERVE_BYTES = 256 << 20


def require_space(folder: int, needed: int) -> None:
    disk = os.fstatvfs(folder)
    free = disk.f_bavail * disk.f_frsize
    if free < needed + RESERVE_BYTES:
        raise SandboxFailure(
            f"A run needs {(needed + RESERVE_BYTES) >> 20} MB of free temporary space and "
            f"{free >> 20} MB is left. Free some, or point TMPDIR at a larger disk."
        )


def fill(folder: int, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        descriptor = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)


def remove(top: Path) -> None:
    """Remove a tree of any depth, by moving each folder to the top before emptying it."""
    prefix, numbers = os.urandom(8).hex(), count()
    folders = [top]
    while folders:
        folder = folders.pop()
        with suppress(FileNotFoundError):
            for path in list(folder.iterdir()):
                if stat.S_ISDIR(path.lstat().st_mode):
                    path.chmod(0o700)
                    folders.append(path.rename(top / f"{prefix}{next(numbers)}"))
                else:
                    path.unlink()
            if folder != top:
                folder.rmdir()
    with suppress(FileNotFoundError):
        top.rmdir()
