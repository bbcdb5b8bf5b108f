"""Proves, in a real fork, that the walls stand before any submitted code is let in."""

import json
import os
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from grader.sandbox.channel import Channel
from grader.sandbox.child import Child
from grader.sandbox.errors import Stopped, Unavailable

ENTRY = "grader.sandbox.selftest:probe"


def prove(run: AbstractContextManager[Child], canary: Path) -> None:
    canary.write_text("canary")
    with run as child:
        try:
            child.send(os.fsencode(canary))
            faults = json.loads(child.receive(4096))
        except Stopped as stop:
            faults = [f"did not finish ({stop}) {child.cut_output()}".strip()]
    if faults:
        raise Unavailable(
            f"The sandbox failed its self-test: confined code {', '.join(faults)}. Check that "
            "Python is readable by this user, and that TMPDIR lies outside every readable folder."
        )


def probe(channel: Channel) -> None:
    canary = Path(os.fsdecode(channel.receive()))
    forbidden: dict[str, Callable[[], object]] = {
        "read a private file": canary.read_bytes,
        "write a private file": lambda: canary.write_text("changed"),
        "open a socket": lambda: socket.socket().close(),
        "start a process": lambda: os.fork() or os._exit(0),
        "signal its parent": lambda: os.kill(os.getppid(), 0),
    }
    needed: dict[str, Callable[[], object]] = {
        "read the standard library": Path(json.__file__).read_bytes,
        "read the grader": Path(__file__).read_bytes,
        "write in its scratch folder": lambda: Path("note").write_text("note"),
    }
    faults = [f"could {name}" for name, act in forbidden.items() if _works(act)]
    faults += [f"could not {name}" for name, act in needed.items() if not _works(act)]
    channel.send(json.dumps(faults).encode())


def _works(act: Callable[[], object]) -> bool:
    try:
        act()
    except OSError:
        return False
    return True
