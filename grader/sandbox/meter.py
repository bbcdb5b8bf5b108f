"""Measures a run from outside, through the kernel's own accounts, and judges it by its limits.

Memory is the peak of what the process holds beyond what it inherited, so the warm parent's
libraries cost a run nothing. Resource limits, set a little above these, stand behind the meter.
"""

import math
import os
import time
from contextlib import suppress
from pathlib import Path

from grader.contract import Limits
from grader.sandbox.errors import Reason
from grader.sandbox.scratch_meter import ScratchMeter
from grader.sandbox.settings import Order
from grader.sandbox.spare import Spare

MAX_THREADS = 128
MAX_FILES = 2_000
ADDRESS_HEADROOM = 512 << 20  # for thread stacks and libraries, which are mapped but little used
DISK_HEADROOM = 1 << 20  # so that the meter sees an excess before the kernel refuses a write
STATUS_FIELDS = (b"VmSize", b"VmHWM", b"VmPTE", b"VmSwap", b"RssFile", b"RssShmem", b"Threads")


class Meter:
    def __init__(self, spare: Spare, limits: Limits) -> None:
        """Call once the run's files are in place: what is used by then is not charged."""
        self._spare = spare
        self._limits = limits
        self._proc = f"/proc/{spare.pid}"
        self._clock = (~spare.pid << 3) | 2  # as clock_getcpuclockid(3) makes it
        self._cpu_before = time.clock_gettime(self._clock)
        self._cpu = 0.0
        self._mapped_files = 0
        self._on_host = ScratchMeter(spare, spare.folder) if spare.folder else None
        status = self._status()
        if not status:
            raise ProcessLookupError("the fork has gone")
        self._address_before = status[b"VmSize"] << 10
        self._memory_before = self._memory(status)
        self._bytes_before, self._files_before = self._disk(math.inf)

    def order(self, entry: str) -> Order:
        limits = self._limits
        return Order(
            entry=entry,
            cpu_seconds=math.ceil(self._cpu_before + limits.seconds) + 1,
            address_bytes=self._address_before + (limits.memory_mb << 20) + ADDRESS_HEADROOM,
            scratch_bytes=self._bytes_before + (limits.disk_mb << 20) + DISK_HEADROOM,
            scratch_files=self._files_before + MAX_FILES + 16,
        )

    def cpu_seconds(self) -> float:
        with suppress(OSError):  # gone with its parent
            self._cpu = time.clock_gettime(self._clock) - self._cpu_before
        return self._cpu

    def queued_seconds(self) -> float:
        """How long a busy host has kept the run waiting for a processor."""
        longest = 0
        with suppress(OSError):
            for thread in Path(self._proc, "task").iterdir():
                with suppress(OSError, IndexError):
                    longest = max(longest, int((thread / "schedstat").read_bytes().split()[1]))
        return longest / 1e9

    def excess(self) -> Reason | None:
        """The limit that is broken, or EXITED once the main thread, and its accounts, are gone."""
        if self.cpu_seconds() > self._limits.seconds:
            return Reason.TIMEOUT
        status = self._status()
        if status and status[b"Threads"] > MAX_THREADS:
            return Reason.THREADS
        if status and self._memory(status) - self._memory_before > self._limits.memory_mb << 20:
            return Reason.MEMORY
        if self._disk_is_over():
            return Reason.DISK
        return None if status else Reason.EXITED

    def _status(self) -> dict[bytes, int]:
        try:
            text = Path(self._proc, "status").read_bytes()
            return {
                name: int(text[text.index(b"\n" + name + b":") :].split(None, 2)[1])
                for name in STATUS_FIELDS
            }
        except FileNotFoundError, ProcessLookupError, ValueError:
            return {}

    def _memory(self, status: dict[bytes, int]) -> int:
        self._mapped_files = max(self._mapped_files, status[b"RssFile"] + status[b"RssShmem"])
        return (status[b"VmHWM"] - self._mapped_files + status[b"VmSwap"] + status[b"VmPTE"]) << 10

    def _disk_is_over(self) -> bool:
        most_files = self._files_before + MAX_FILES
        size, files = self._disk(most_files)
        return files > most_files or size - self._bytes_before > self._limits.disk_mb << 20

    def _disk(self, most_files: float) -> tuple[int, int]:
        if self._on_host is not None:
            return self._on_host.usage(most_files)
        tmpfs = os.fstatvfs(self._spare.scratch)
        return (tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_frsize, tmpfs.f_files - tmpfs.f_ffree
