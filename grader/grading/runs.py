"""One run in the sandbox, as a conversation that ends in a Halt if anything is amiss."""

import base64
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from grader.contract import AuthorError, Diagnosis, Limits, Problem, Report, Status
from grader.grading import messages
from grader.harness import orders
from grader.sandbox import Child, Reason, Sandbox, SandboxFailure, Stopped

GARBLED = (
    "Your code interfered with the grader's messages, or returned far more than was asked for."
)


class Halt(Exception):
    """The submission's own fault ended its run. `report` is fit for the student to see."""

    def __init__(self, report: Report, reached_hidden: bool = False) -> None:
        super().__init__(report.message)
        self.report = report
        self.reached_hidden = reached_hidden

    def blaming(self, file: str) -> AuthorError:
        """The same fault, in a file of the author's."""
        report = self.report
        words = [report.message, *(hint.advice for hint in report.diagnoses), report.traceback]
        return AuthorError(Problem(file, "", "\n".join(filter(None, words))))


class Run:
    def __init__(self, child: Child, limits: Limits, room: int) -> None:
        self._child = child
        self._limits = limits
        self._room = room  # for the predictions in one message, in bytes
        self._shown = Report(Status.ERROR)
        self.hidden = False

    @property
    def shown(self) -> Report:
        """What the open phase produced. Asking ends that phase's output."""
        return replace(self._shown, log=self._child.cut_output())

    def send(self, message: bytes) -> None:
        try:
            self._child.send(message)
        except Stopped as stop:
            raise self.halt(*self._explain(stop)) from None

    def send_hidden(self, message: bytes) -> None:
        self._child.cut_output()
        self.hidden = True
        self.send(message)

    def receive(self) -> messages.Message:
        room = self._room + (0 if self.hidden else messages.OPEN_BYTES)
        try:
            message = messages.read(self._child.receive(room))
        except Stopped as stop:
            raise self.halt(*self._explain(stop)) from None
        except ValueError:
            raise self.garbled() from None
        if isinstance(message, messages.Shown):
            self._take_in(message)
        return message

    def expect[Expected: messages.Message](
        self, kind: type[Expected], message: messages.Message | None = None
    ) -> Expected:
        message = message or self.receive()
        if not isinstance(message, kind):
            raise self.garbled()
        return message

    def halt(self, status: Status, message: str) -> Halt:
        return Halt(replace(self.shown, status=status, message=message), self.hidden)

    def garbled(self) -> Halt:
        return self.halt(Status.ERROR, GARBLED)

    def _take_in(self, message: messages.Shown) -> None:
        if self.hidden:  # free text, from a process that has seen the hidden rows
            raise self.garbled()
        self._shown = Report(
            Status.ERROR,
            traceback=message.traceback,
            plots=tuple(base64.b64encode(image).decode() for image in message.plots),
            diagnoses=tuple(Diagnosis(**hint.model_dump()) for hint in message.hints),
        )
        if isinstance(message, messages.Failed):
            raise self.halt(Status(message.status), message.message)

    def _explain(self, stop: Stopped) -> tuple[Status, str]:
        if stop.reason is Reason.PROTOCOL:
            return Status.ERROR, GARBLED
        limits = self._limits
        # An exit code or a signal is the submission's to choose, so the hidden phase shows neither.
        code = "" if self.hidden else f" with code {stop.exit_code}"
        crash = "" if self.hidden else f" ({_signal_name(stop.signal)})"
        what = {
            Reason.TIMEOUT: f"ran past its limit of {limits.seconds:.3g} seconds",
            Reason.MEMORY: f"used more than its {limits.memory_mb} MB of memory",
            Reason.DISK: f"wrote more than its {limits.disk_mb} MB, or too many files",
            Reason.THREADS: "started too many threads",
            Reason.OUTPUT: "printed far too much",
            Reason.EXITED: f"exited{code} before it was graded",
            Reason.KILLED: f"crashed{crash}",
        }[stop.reason]
        status = {Reason.TIMEOUT: Status.TIMEOUT, Reason.MEMORY: Status.MEMORY}
        on = "On the hidden rows, your code" if self.hidden else "Your code"
        return status.get(stop.reason, Status.ERROR), f"{on} {what}."


@contextmanager
def begin(
    sandbox: Sandbox,
    entry: str,
    limits: Limits,
    opening: list[bytes],
    room: int,
    files: Mapping[str, bytes] | None = None,
) -> Iterator[Run]:
    """Fork, and hand the harness its opening messages. No submitted code has run before `ready`."""
    with sandbox.fork(f"{orders.__package__}.{entry}:main", limits, files) as child:
        run = Run(child, limits, room)
        try:
            for message in opening:
                run.send(message)
            run.expect(messages.Signal)
            run.send(orders.GO_ON)
        except Halt as halt:
            raise SandboxFailure(f"The harness did not start: {halt}\n{halt.report.log}") from None
        yield run


def _signal_name(number: int | None) -> str:
    known = {member.value: member.name for member in signal.Signals}
    return known.get(number or 0, f"signal {number}")
