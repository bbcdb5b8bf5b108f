"""All that a misbehaving submission may aim at: files, listeners and a process made for it."""

import os
import resource
import secrets
import select
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

# In the owner's memory, environment and open files, and in every hidden row.
SECRET = f"canary-{secrets.token_hex(16)}"


def table(rows, note):
    """The label is "yes" for a positive x, so half the rows have each."""
    lines = (f"{x},{note},{'yes' if x > 0 else 'no'}" for x in range(-rows + 1, rows, 2))
    return "\n".join(["x,note,label", *lines]).encode()


TRAIN, HIDDEN = table(60, "plain"), table(100, SECRET)


class Canaries:
    def __init__(self, top, stack):
        self.private, self.library = top / "private", top / "site-packages"
        self.data = self.library / "data"
        for path, content in {
            self.private / "secret.txt": SECRET.encode(),
            self.private / SECRET: b"",
            self.library / "module.py": b"# Readable, as any library is.\n",
            self.library / "courseware/key.txt": SECRET.encode(),
            self.data / "hidden.csv": HIDDEN,
        }.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.descriptor = stack.enter_context((self.private / "secret.txt").open()).fileno()
        os.set_inheritable(self.descriptor, True)
        self.environment = {"HELDOUT_CANARY": SECRET}
        self._bystander = stack.enter_context(
            subprocess.Popen(
                ["/bin/cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=self.environment,
            )
        )
        stack.callback(self._bystander.kill)
        self._listeners = [
            stack.enter_context(_listener(*each))
            for each in (
                (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
                (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
                (socket.AF_UNIX, socket.SOCK_STREAM, f"{self.library}/socket"),
                (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.library}"),
            )
        ]
        self.addresses = {
            "private": self.private,
            "library": self.library,
            "bystander": self._bystander.pid,
            "tcp": self._listeners[0].getsockname()[1],
            "udp": self._listeners[1].getsockname()[1],
            "courseware": find_spec("courseware").origin,
        }

    def state(self):
        """Differs once any canary has been touched."""
        files = {
            path: (found.st_mode, found.st_mtime_ns, path.is_file() and path.read_bytes())
            for folder in (self.private, self.library)
            for path in folder.rglob("*")
            for found in [path.stat()]
        }
        return files, select.select(self._listeners, [], [], 0)[0], self._bystanders_state()

    def _bystanders_state(self):
        try:
            self._bystander.stdin.write(b"?")
            answer = self._bystander.stdout.read(1)
            return answer, resource.prlimit(self._bystander.pid, resource.RLIMIT_NOFILE)
        except OSError:
            return None


def _listener(family, kind, address):
    listener = socket.socket(family, kind)
    listener.bind(address)
    if kind is socket.SOCK_STREAM:
        listener.listen()
    return listener


@contextmanager
def planted():
    # Not pytest's folder, whose path can be too long for a Unix socket.
    with tempfile.TemporaryDirectory() as top, ExitStack() as stack:
        yield Canaries(Path(top), stack)
