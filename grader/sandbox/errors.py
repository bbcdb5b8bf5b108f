"""The two ways a run ends badly: by the confined code's fault, or by ours."""

from enum import StrEnum


class Reason(StrEnum):
    TIMEOUT = "timeout"  # CPU time, or the wall clock behind it
    MEMORY = "memory"
    DISK = "disk"  # bytes or number of files
    THREADS = "threads"
    OUTPUT = "output"
    PROTOCOL = "protocol"  # a message over its cap, or a closed channel
    EXITED = "exited"  # see exit_code
    KILLED = "killed"  # see signal


class Stopped(Exception):
    """The confined code ended or broke a limit, as judged from outside it."""

    def __init__(
        self, reason: Reason, exit_code: int | None = None, signal: int | None = None
    ) -> None:
        super().__init__(reason, exit_code, signal)
        self.reason = reason
        self.exit_code = exit_code
        self.signal = signal

    def __str__(self) -> str:
        if self.reason is Reason.EXITED:
            return f"exited with code {self.exit_code}"
        if self.reason is Reason.KILLED:
            return f"killed by signal {self.signal}"
        return f"stopped: {self.reason}"


class SandboxFailure(Exception):
    """The platform failed. Confined code has no way to cause this."""


class Unavailable(SandboxFailure):
    """This host cannot confine code, so none runs."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
