"""Measures a scratch folder on the host's own disk, where no tmpfs keeps the count.

A quick walk catches ordinary excess. A file can dodge a walk by moving, or by living on in a
mapping once deleted, so every so often the run is paused and its mappings are read as well.
"""

import errno
import os
import signal
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from grader.sandbox.spare import Spare

PAUSE_EVERY_SECONDS = 0.1
BLOCK = 4096
UNMEASURABLE = (2**62, 2**62)


class ScratchMeter:
    def __init__(self, spare: Spare, folder: str) -> None:
        self._spare = spare
        self._folder = folder
        self._proc = Path(f"/proc/{spare.pid}")
        self._mapped: set[int] = set()
        self._due = time.monotonic() + PAUSE_EVERY_SECONDS

    def usage(self, most_files: float) -> tuple[int, int]:
        """Bytes and files. Counting ends just past `most_files`."""
        if time.monotonic() < self._due:
            return self._walk(most_files)
        with self._paused():
            # Python's own mappings keep a descriptor, which gives the size, until they are closed.
            earlier, self._mapped = self._mapped, self._deleted_and_only_mapped()
            usage = UNMEASURABLE if earlier & self._mapped else self._walk(most_files)
        self._due = time.monotonic() + PAUSE_EVERY_SECONDS
        return usage

    def _walk(self, most_files: float) -> tuple[int, int]:
        sizes: dict[int, int] = {}
        try:
            for found in chain(_entries(self._folder), self._deleted_but_open()):
                # Whole blocks, as a tmpfs counts them, and a sparse file at its full length.
                regular = stat.S_ISREG(found.st_mode)
                sizes[found.st_ino] = -(-found.st_size // BLOCK) * BLOCK if regular else 0
                if len(sizes) > most_files:
                    break
        except OSError as error:
            if error.errno in (errno.EACCES, errno.ENAMETOOLONG):  # made too private or too deep
                return UNMEASURABLE
            raise
        return sum(sizes.values()), len(sizes)

    def _deleted_but_open(self) -> Iterator[os.stat_result]:
        with suppress(OSError), os.scandir(self._proc / "fd") as listing:
            for entry in listing:
                with suppress(OSError):
                    found = entry.stat()
                    if found.st_nlink == 0 and stat.S_ISREG(found.st_mode):
                        yield found

    def _deleted_and_only_mapped(self) -> set[int]:
        try:
            lines = (self._proc / "maps").read_bytes().split(b"\n")
        except OSError:
            return set()
        name = os.fsencode(Path(self._folder).name)
        deleted = [line for line in lines if line.endswith(b" (deleted)") and name in line]
        still_open = {found.st_ino for found in self._deleted_but_open()}
        return {int(line.split()[4]) for line in deleted} - still_open

    @contextmanager
    def _paused(self) -> Iterator[None]:
        if self._still():
            yield
            return
        self._spare.signal(signal.SIGSTOP)
        try:
            deadline = time.monotonic() + 1
            while not self._still() and time.monotonic() < deadline:
                time.sleep(0.0002)
            yield
        finally:
            self._spare.signal(signal.SIGCONT)

    def _still(self) -> bool:
        with suppress(OSError):
            for thread in (self._proc / "task").iterdir():
                with suppress(OSError):
                    if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] not in b"TZX":
                        return False
        return True


def _entries(top: str) -> Iterator[os.stat_result]:
    folders = [top]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as listing:
            for entry in listing:
                with suppress(FileNotFoundError, NotADirectoryError):
                    found = entry.stat(follow_symlinks=False)
                    if stat.S_ISDIR(found.st_mode):
                        folders.append(entry.path)
                    yield found
