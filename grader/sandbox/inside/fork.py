"""The life of one fork.

Ahead of its run it closes what it inherited and makes its scratch folder. Given its order, it
confines itself, says so, and closes the only socket on which it could report a failure of ours.
Only then does it call the function, which is the first to read anything submitted.
"""

import json
import os
import pkgutil
import resource
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from grader.sandbox import kernel, wire
from grader.sandbox.channel import Channel
from grader.sandbox.inside import namespaces, seccomp
from grader.sandbox.inside.landlock import Landlock
from grader.sandbox.settings import Order

MAX_DESCRIPTORS = 256
THREAD_STACK_BYTES = 2 << 20
SPARE_TASKS = 1024


@dataclass(frozen=True)
class Plan:
    root: namespaces.Root | None
    landlock: Landlock | None
    seccomp: bytes
    scratches: str
    rehearse: Callable[[], object] | None


def main(
    plan: Plan, parent: int, setup: int, incoming: int, outgoing: int, printed: int
) -> NoReturn:
    code = 1
    try:
        with socket.socket(fileno=setup) as line:
            try:
                kernel.die_with_parent()
                if os.getppid() != parent:
                    os._exit(1)
                if plan.rehearse:
                    plan.rehearse()
                os.dup2(printed, 1)
                os.dup2(printed, 2)
                ruleset = [plan.landlock.shared] if plan.landlock else []
                _close_all_but([setup, incoming, outgoing, *ruleset])
                channel = Channel(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"))
                function = _confine(plan, line)
            except BaseException as error:
                os.write(setup, json.dumps(wire.failure(error)).encode())  # sendmsg may be barred
                raise
            os.write(setup, b"{}")
        code = _run(function, channel)
    finally:
        os._exit(code)


def _close_all_but(kept: list[int]) -> None:
    for name in os.listdir("/proc/self/fd"):  # noqa: PTH208
        if int(name) > 2 and int(name) not in kept:
            with suppress(OSError):  # the listing's own
                os.close(int(name))


def _confine(plan: Plan, line: socket.socket) -> Callable[[Channel], object]:
    with suppress(OSError):  # a host short of memory should lose a run before anything else
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    # The limit on tasks counts all of this user's, and the host's total is a bound on those.
    tasks = int(Path("/proc/loadavg").read_bytes().split()[3].split(b"/")[1])
    _limit(resource.RLIMIT_NPROC, tasks + SPARE_TASKS)
    _limit(resource.RLIMIT_CORE, 1)  # unlike 0, this also stops a dump to a crash reporter
    _limit(resource.RLIMIT_SIGPENDING, SPARE_TASKS)
    scratch = _settle(plan)
    layer = plan.landlock.own_layer(scratch) if plan.landlock else None
    folder = os.open(scratch, os.O_RDONLY | os.O_DIRECTORY)
    wire.tell(line, [folder], folder=None if plan.root else scratch)
    os.close(folder)

    order = Order(**wire.hear(line, None)[0])
    if plan.root:
        plan.root.seal(order)
    kernel.drop_privileges()
    if plan.landlock and layer is not None:
        plan.landlock.enforce(layer)
    _limit(resource.RLIMIT_CPU, order.cpu_seconds)
    _limit(resource.RLIMIT_AS, order.address_bytes)
    _limit(resource.RLIMIT_FSIZE, order.scratch_bytes)
    _limit(resource.RLIMIT_NOFILE, MAX_DESCRIPTORS)
    seccomp.enforce(plan.seccomp)
    function: Callable[[Channel], object] = pkgutil.resolve_name(order.entry)
    return function


def _settle(plan: Plan) -> str:
    """Move into a new scratch folder, and point everything that writes at it."""
    if plan.root:
        plan.root.move_in()
        scratch = namespaces.SCRATCH
    else:
        scratch = f"{plan.scratches}/{os.urandom(12).hex()}"  # no other run can guess it
        Path(scratch).mkdir(0o700)
        os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    os.umask(0o077)
    sys.dont_write_bytecode = True
    threading.stack_size(THREAD_STACK_BYTES)
    return scratch


def _limit(which: int, value: int) -> None:
    hard = resource.getrlimit(which)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(which, (value, value))


def _run(function: Callable[[Channel], object], channel: Channel) -> int:
    try:
        function(channel)
    except SystemExit as leaving:
        return leaving.code & 0xFF if isinstance(leaving.code, int) else int(bool(leaving.code))
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
