"""A real site for a test: `heldout up` in a process of its own, on loopback."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psycopg

from tests.servers import ON_CLUSTER, PASSWORD, Cluster, eventually, free_port

__all__ = [
    "HELDOUT",
    "PASSWORD",
    "ROOT",
    "Site",
    "descendants",
    "eventually",
    "free_port",
    "is_alive",
]

HELDOUT = [sys.executable, "-m", "courseware"]
ROOT = Path(__file__).parents[2]


def descendants(pid):
    try:
        listed = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return []
    children = [int(child) for text in listed for child in text.split()]
    return children + [below for child in children for below in descendants(child)]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Site:
    """With `cluster`, it starts PostgreSQL, Redis and an S3 server, which `servers` holds."""

    def __init__(self, folder, *options, command=HELDOUT, env=None, cluster=ON_CLUSTER):
        self.data, self.log = folder / "data", folder / "up.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command, self.options = command, options
        self.servers = Cluster() if cluster else None
        self.env = os.environ | {"HELDOUT_DATA": str(self.data)} | (env or {})

    def __enter__(self):
        with ExitStack() as stack:
            if self.servers:
                self.env |= stack.enter_context(self.servers).env
            stack.callback(self.stop)
            self.start()
            if self.servers:
                self.servers.store.settle()
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", f"--port={self.port}", *self.options],
                stdout=log,
                stderr=log,
                env=self.env,
                cwd=self.log.parent,
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, 600)
        assert self.process.poll() is None, self.output

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    @property
    def output(self):
        return self.log.read_text()

    @property
    def passwords(self):
        return dict(re.findall(r"username: (\S+) +password: (\S+)", self.output))

    def service(self, verb):
        """The id of this site's own `web` or `worker` process."""
        for pid in descendants(self.process.pid):
            with suppress(OSError):  # a sandbox's fork may have ended meanwhile
                words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                if verb in words and os.getpgid(pid) == pid:
                    return pid
        return None

    def heldout(self, *arguments):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.env, text=True, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        """Run code that sets a scene, with Django set up on this site's data."""
        code = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{code}"
        return self.heldout("manage", "shell", "-v0", "-c", code)

    def rows(self, query, *values):
        if url := self.env.get("HELDOUT_DATABASE_URL"):
            with psycopg.connect(url) as database:
                return database.execute(query.replace("?", "%s"), values or None).fetchall()
        with closing(sqlite3.connect(self.data / "heldout.sqlite3", timeout=30)) as database:
            return database.execute(query, values).fetchall()

    def wait_until_idle(self):
        unfinished = "SELECT id FROM jobs_job WHERE finished IS NULL"
        eventually(lambda: not self.rows(f"{unfinished} LIMIT 1"), 600)
