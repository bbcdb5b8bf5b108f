"""The owner's hold on one fork, from the moment it is ordered until it is reaped.

The warm parent leaves a dead fork unreaped until `line` closes, so its pid cannot pass to another
process while the owner still reads its accounts.
"""

import os
import select
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.sandbox import scratch, wire
lazy from grader.sandbox.kernel import pidfd_send_signal  # it loads only on Linux

PATIENCE_SECONDS = 120  # for steps of ours that take milliseconds on a quiet host
PIPE_BYTES = 1 << 20


class Spare:
    pid: int
    scratch: int  # a descriptor of the scratch folder

    def __init__(self, control: socket.socket, rehearsing: bool) -> None:
        """Order a fork, without waiting for it."""
        self._send_signal = pidfd_send_signal  # loaded now: a kill must not need a free descriptor
        self.pidfd = -1
        self.folder: str | None = None  # the scratch folder's path, unless it is a private tmpfs
        with ExitStack() as ours, ExitStack() as theirs:
            self.line, far_line = wire.pair()  # to the parent: the pidfd, then the exit status
            ours.enter_context(self.line)
            theirs.enter_context(far_line)
            self.setup, far_setup = wire.pair()  # to the fork, which closes it before it runs
            ours.enter_context(self.setup)
            theirs.enter_context(far_setup)
            incoming, self.writer = _pipe(theirs, ours)
            self.reader, outgoing = _pipe(ours, theirs)
            self.output, printed = _pipe(ours, theirs)
            for descriptor in (self.writer, self.reader, self.output):
                os.set_blocking(descriptor, False)
            far = [far_line.fileno(), far_setup.fileno(), incoming, outgoing, printed]
            wire.tell(control, far, rehearsing=rehearsing)
            self._held = ours.pop_all()

    def wait(self) -> None:
        """Wait until the fork stands ready for its files and its order."""
        self.pidfd = self._keep(wire.hear(self.line, PATIENCE_SECONDS)[1])
        fields, descriptors = wire.hear(self.setup, PATIENCE_SECONDS)
        self.scratch, self.folder = self._keep(descriptors), fields["folder"]
        # The parent may live in another pid namespace, so only the kernel knows our number for it.
        facts = Path(f"/proc/self/fdinfo/{self.pidfd}").read_text()
        self.pid = int(facts.partition("\nPid:")[2].split()[0])
        if self.pid <= 0 or self.ended(0):
            raise ProcessLookupError("the fork has gone")

    def _keep(self, descriptors: list[int]) -> int:
        if not descriptors:
            raise OSError("too many open files")
        os.set_inheritable(descriptors[0], False)
        self._held.callback(os.close, descriptors[0])
        return descriptors[0]

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            self._send_signal(self.pidfd, number)

    def kill(self) -> None:
        self.signal(signal.SIGKILL)

    def widen(self) -> None:
        """Let a large message through in fewer turns, where the host allows it."""
        import fcntl  # absent on Windows, where this module must still import

        with suppress(OSError):
            fcntl.fcntl(self.writer, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def ended(self, seconds: float) -> bool:
        poll = select.poll()
        poll.register(self.pidfd, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def release(self) -> None:
        """End the fork and give back all that it held."""
        with self._held:
            if self.pidfd >= 0:
                self.kill()
                self.ended(PATIENCE_SECONDS)
            with suppress(OSError):
                self.line.shutdown(socket.SHUT_RDWR)  # a fork of the owner may hold a copy
            if self.folder is not None:
                with suppress(OSError):  # the keeper sweeps up what is left
                    scratch.remove(Path(self.folder))


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends
