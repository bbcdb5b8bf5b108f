"""Short ways to run code in a real sandbox and to look at its processes."""

import json
import time
from contextlib import suppress
from pathlib import Path
from textwrap import dedent, indent

import pytest

from grader.contract import Limits
from grader.sandbox import Sandbox, Stopped, Walls

GUEST = {"PYTHONPATH": str(Path(__file__).parent / "guest")}
CHECKOUT = Path(__file__).parents[3]
ROOMY = Limits()
EACH_WALL = [
    Walls.BOTH,
    *(pytest.param(one, marks=pytest.mark.slow) for one in (Walls.LANDLOCK, Walls.NAMESPACES)),
]


def new_sandbox(**options):
    return Sandbox(env=GUEST, **options)


def ask(child, code):
    child.send(dedent(code).encode())
    return json.loads(child.receive(1 << 20))


def run(sandbox, code, limits=ROOMY, files=None):
    with sandbox.fork("guest:serve", limits, files) as child:
        try:
            return ask(child, code)
        except Stopped as stop:
            stop.add_note(child.cut_output())
            raise


def stop_of(sandbox, code, limits=ROOMY):
    with pytest.raises(Stopped) as caught:
        run(sandbox, code, limits)
    return caught.value


def refusal(sandbox, code):
    """The name of the errno with which the code fails, or None if it works."""
    body = indent(dedent(code), "    ")
    handler = "except OSError as error:\n    result = errno.errorcode[error.errno]"
    return run(sandbox, f"import errno\ntry:\n{body}\n{handler}")


def family(pid):
    """A process and all that descend from it, eldest first."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(path.parent.name)] = int(path.read_text().rpartition(") ")[2].split()[1])
    found = [pid]
    for each in found:
        found += [child for child, parent in parents.items() if parent == each]
    return found


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (seen := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return seen
