"""The supervisor of one run.

The caller's thread moves messages and output. A watcher thread reads the meter many times a second,
so limits hold while the caller is busy elsewhere, and afterwards clears up off the caller's path.
The meter is read again before each message is handed over: no result comes from a run over a limit.
"""

import os
import select
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import NoReturn

from grader.contract import Limits
from grader.sandbox import scratch, wire
from grader.sandbox.channel import HEADER
from grader.sandbox.errors import Reason, SandboxFailure, Stopped
from grader.sandbox.meter import Meter
from grader.sandbox.output import Output
from grader.sandbox.spare import PATIENCE_SECONDS, PIPE_BYTES, Spare

TICK_SECONDS = 0.02
OWN_ENDS = (Reason.EXITED, Reason.KILLED)


def wall_seconds(limits: Limits) -> float:
    """How long the supervisor waits in all, leaving out time spent queueing for a processor."""
    return 3 * limits.seconds + 2


class Child:
    def __init__(
        self, spare: Spare, entry: str, limits: Limits, files: Mapping[str, bytes]
    ) -> None:
        self._spare = spare
        self._limits = limits
        self._output = Output()
        self._waited = 0.0
        self._excused = 0.0
        self._broken: Reason | None = None
        self._blind: OSError | None = None
        self._end: Stopped | SandboxFailure | None = None
        self._metering = threading.Lock()
        self._closed = threading.Event()
        self._printing = True
        self._leaving = False

        if spare.folder is not None:
            needed = sum(map(len, files.values())) + (limits.disk_mb << 20)
            scratch.require_space(spare.scratch, needed)
        scratch.fill(spare.scratch, files)
        self._meter = Meter(spare, limits)
        wire.tell(spare.setup, **asdict(self._meter.order(entry)))
        wire.hear(spare.setup, PATIENCE_SECONDS)
        self._cpu = 0.0
        self.watcher = threading.Thread(target=self._watch, name="sandbox-watcher", daemon=True)
        self.watcher.start()

    @property
    def cpu_seconds(self) -> float:
        with self._metering:
            return self._cpu if self._closed.is_set() else self._meter.cpu_seconds()

    def send(self, message: bytes) -> None:
        self._require_sound()
        if self._end is not None:
            self._stop()
        if len(message) > PIPE_BYTES // 16:
            self._spare.widen()
        for part in (HEADER.pack(len(message)), message):
            rest = memoryview(part)
            while rest:
                try:
                    rest = rest[os.write(self._spare.writer, rest) :]
                except BlockingIOError:
                    self._wait(self._spare.writer, select.POLLOUT)
                except BrokenPipeError:
                    self._hung_up()

    def receive(self, max_bytes: int) -> bytes:
        """The next message, which may have been sent just before the function ended."""
        self._require_sound()
        (size,) = HEADER.unpack(self._read(HEADER.size))
        if size > max_bytes:
            self._broken = self._broken or Reason.PROTOCOL
            self._stop()
        message = self._read(size)
        self._measure()
        self._require_sound()
        return message

    def cut_output(self) -> str:
        """What has been printed so far. All later output is discarded."""
        if not self._closed.is_set():
            self._drain()
        return self._output.cut()

    def close(self) -> None:
        with self._metering:
            if not self._closed.is_set():
                self._spare.kill()
                self._drain()
                self._cpu = self._meter.cpu_seconds()
                self._closed.set()

    def _require_sound(self) -> None:
        if self._closed.is_set():
            raise ValueError("This run is closed.")
        if self._broken is not None or self._blind is not None:
            self._stop()

    def _watch(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            self._measure()
        self._spare.release()

    def _measure(self) -> None:
        with self._metering:
            if self._closed.is_set() or self._broken is not None:
                return
            try:
                excess = self._meter.excess()
            except OSError as error:  # what cannot be measured does not run
                self._blind, excess = error, Reason.EXITED
            if excess is not None:
                self._leaving = excess is Reason.EXITED
                self._broken = self._broken or (None if self._leaving else excess)
                self._spare.kill()

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            try:
                part = os.read(self._spare.reader, min(size, PIPE_BYTES))
            except BlockingIOError:
                self._wait(self._spare.reader, select.POLLIN)
                continue
            if not part:
                self._hung_up()
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            data = os.read(self._spare.output, PIPE_BYTES)
            self._printing = bool(data)
            self._output.add(data)

    def _wait(self, descriptor: int, event: int) -> None:
        """Take in output until the descriptor is ready, or raise if it never will be."""
        spare, ready = self._spare, dict[int, int]()
        while descriptor not in ready:
            if spare.pidfd in ready:
                self._stop()
            poll = select.poll()
            poll.register(descriptor, event)
            poll.register(spare.pidfd, select.POLLIN)
            if self._printing:
                poll.register(spare.output, select.POLLIN)
            start = time.monotonic()
            ready = dict(poll.poll(100))
            # A longer gap means that the owner itself was paused.
            self._waited += min(time.monotonic() - start, 1)
            if spare.output in ready:
                self._drain()
            if self._output.flooded:
                self._stop(Reason.OUTPUT)
            if self._out_of_time():
                self._stop(Reason.TIMEOUT)

    def _out_of_time(self) -> bool:
        allowed = wall_seconds(self._limits)
        if self._waited > allowed + self._excused:
            self._excused = max(self._excused, self._meter.queued_seconds())
        return self._waited > allowed + self._excused

    def _hung_up(self) -> NoReturn:
        self._measure()  # a process gives up its memory, and so its accounts, before its pipes
        self._stop(None if self._leaving else Reason.PROTOCOL)

    def _stop(self, reason: Reason | None = None) -> NoReturn:
        if self._end is None:
            self._measure()
            self._spare.kill()
            self._end = self._judge(self._broken or reason)
        if isinstance(self._end, Stopped) and self._end.reason not in OWN_ENDS:
            self._broken = self._end.reason
        raise self._end

    def _judge(self, reason: Reason | None) -> Stopped | SandboxFailure:
        try:
            status = wire.hear(self._spare.line, PATIENCE_SECONDS)[0]["status"]
        except OSError, EOFError:
            return SandboxFailure("The sandbox's warm parent died during the run.")
        if self._blind is not None:
            return SandboxFailure(f"The run could not be measured: {self._blind}")
        if reason is None:
            reason = Reason.KILLED if status < 0 else Reason.EXITED
        return Stopped(reason, signal=-status) if status < 0 else Stopped(reason, exit_code=status)
