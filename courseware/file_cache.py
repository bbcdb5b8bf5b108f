"""A folder of copies, each named by its SHA-256, which the processes of one machine share.

Every read checks the hash, so a copy that was cut short or damaged is simply fetched again. The
copies used least recently make way for new ones. A disk that takes no copy costs only speed.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from shutil import disk_usage

PATIENCE_SECONDS = 10  # for another process's fetch, which may have frozen


@dataclass(frozen=True)
class Cache:
    folder: Path
    most_bytes: int

    def read(self, digest: str, fetch: Callable[[str], bytes]) -> bytes:
        if (content := self._copy(digest)) is not None:
            return content
        with self._turn():
            if (content := self._copy(digest)) is None:
                content = fetch(digest)
                if sha256(content).hexdigest() != digest:
                    raise OSError(f"The stored file {digest} is damaged.")
                with suppress(OSError):
                    self._keep(digest, content)
        return content

    def _copy(self, digest: str) -> bytes | None:
        with suppress(OSError):
            content = (self.folder / digest).read_bytes()
            if sha256(content).hexdigest() == digest:
                os.utime(self.folder / digest)
                return content
        return None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """So that slots which want one file at one moment fetch it once."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with ExitStack() as held:
            with suppress(OSError):
                self.folder.mkdir(exist_ok=True)
                folder = os.open(self.folder, os.O_RDONLY)
                held.callback(os.close, folder)
                while time.monotonic() < deadline:
                    with suppress(BlockingIOError):
                        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.01)
            yield

    def _keep(self, digest: str, content: bytes) -> None:
        copies = [(path.stat(), path) for path in self.folder.iterdir()]
        used = sum(facts.st_size for facts, _ in copies)
        half_the_room = (used + disk_usage(self.folder).free) // 2  # it must never fill the disk
        room = min(self.most_bytes, half_the_room) - len(content)
        if room < 0:
            return
        for facts, path in sorted(copies, key=lambda copy: copy[0].st_mtime_ns):
            if used > room:
                path.unlink(missing_ok=True)
                used -= facts.st_size
        (self.folder / digest).write_bytes(content)
