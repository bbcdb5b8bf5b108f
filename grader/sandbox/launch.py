"""Starts a warm parent from nothing, and ends it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path

from grader.sandbox import scratch, wire
from grader.sandbox.errors import SandboxFailure
from grader.sandbox.settings import Settings, Walls
from grader.sandbox.spare import PATIENCE_SECONDS, Spare

WARMING_SECONDS = 600
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin:/bin",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    "USER": "student",
    # One process and one core a run. Libraries that are told so do not try for more.
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Allocators that reserve address space by the gigabyte would use up the ceiling on it.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "Agg",
}
# The very package that the owner runs, without leaving the folder around it on the import path.
BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); import grader; del sys.path[0]; "
    "from grader.sandbox.inside.boot import main; main()"
)


class WarmParent:
    def __init__(self, settings: Settings, env: Mapping[str, str]) -> None:
        """Start it, without waiting for it to warm."""
        self.owner = os.getpid()
        self.walls: Walls | None = None  # known once it is warm
        self.served = False
        self._spare: Spare | None = None
        with ExitStack() as undo:
            self.folder = Path(tempfile.mkdtemp(prefix="heldout-sandbox-")).resolve()
            undo.callback(scratch.remove, self.folder)
            home = self.folder / "home"
            home.mkdir()
            self._control, far = wire.pair()
            undo.enter_context(self._control)
            arguments = [Path(__file__).parents[2], self.folder, self.owner, far.fileno()]
            self._log = log = undo.enter_context(tempfile.TemporaryFile(dir=self.folder))
            with far:
                self._keeper = subprocess.Popen(
                    [
                        *(sys.executable, "-s", "-P", "-u", "-c", BOOT),
                        *map(str, arguments),
                        json.dumps(asdict(settings)),
                    ],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[far.fileno()],
                    cwd=home,
                    env={**_loader_path(), **ENVIRONMENT, "HOME": str(home), **env},
                    start_new_session=True,  # no terminal, and Ctrl-C is the owner's to handle
                )
            undo.pop_all()

    @property
    def pid(self) -> int:
        return self._keeper.pid

    @property
    def alive(self) -> bool:
        return self._keeper.poll() is None

    def wait(self) -> Walls:
        try:
            self.walls = Walls(wire.hear(self._control, WARMING_SECONDS)[0]["walls"])
        except (OSError, EOFError) as error:
            self._log.seek(0)
            said = self._log.read().decode(errors="replace")[-2000:].strip()
            raise SandboxFailure(f"The warm parent did not start: {said or error}") from error
        return self.walls

    def take(self) -> Spare:
        spare, self._spare = self._spare or Spare(self._control, rehearsing=False), None
        return spare

    def order(self, rehearsing: bool) -> None:
        """Have the next fork made while this one runs."""
        if self._spare is None:
            with suppress(OSError):  # `take` tries again, and reports
                self._spare = Spare(self._control, rehearsing)

    def close(self) -> None:
        if self.owner != os.getpid():  # a copy made by a fork of the owner
            return
        with self._control, self._log, suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        try:
            self._keeper.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._keeper.kill()
            self._keeper.wait()
        if self._spare is not None:
            self._spare.release()
            self._spare = None
        with suppress(OSError):
            scratch.remove(self.folder)


def _loader_path() -> dict[str, str]:
    """Some interpreters cannot start without it."""
    return {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
