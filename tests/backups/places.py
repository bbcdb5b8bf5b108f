"""Sites that are not running: a data folder each, and the variables that point at their servers."""

import json
import os
import sqlite3
import subprocess
import tarfile
import uuid
from contextlib import closing
from pathlib import Path

import psycopg

from tests.journeys.site import HELDOUT, ROOT

KEPT = Path(__file__).with_name("kept")
MARKS = {"quiz student": "2", "quiz classmate": "1", "lab student": "10", "lab classmate": "0"}
RECEIPTS = ["0125-F9C9-A0A3", "A16A-D78F-9DB5"]  # these and the marks are what 0.1.0 gave


class Place:
    def __init__(self, data, **variables):
        self.data = data
        self.database = data / "heldout.sqlite3"
        others = {k: v for k, v in os.environ.items() if not k.startswith("HELDOUT_")}
        self.env = others | {"HELDOUT_DATA": str(data), "PYTHONPATH": str(ROOT)} | variables

    @classmethod
    def released(cls, data):
        with tarfile.open(KEPT / "data-0.1.0.tar.xz") as kept:
            kept.extractall(data, filter="data")
        data.chmod(0o700)
        return cls(data)

    @classmethod
    def on_postgresql(cls, data, server, **variables):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(server.url, autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name}")
        return cls(
            data, HELDOUT_DATABASE_URL=server.url.removesuffix("postgres") + name, **variables
        )

    @classmethod
    def on_cluster(cls, data, cluster):
        files = f"{cluster.store.url}/{uuid.uuid4().hex}"
        addresses = {"HELDOUT_S3_URL": files, "HELDOUT_REDIS_URL": cluster.broker.url}
        return cls.on_postgresql(data, cluster.database, **addresses)

    def start(self, *arguments, before=(), **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        words = [*before, *HELDOUT, *map(str, arguments)]
        return subprocess.Popen(words, env=self.env, **pipes, **options)

    def run(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            try:
                said = process.communicate(timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, *said)

    def heldout(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        return done.stderr

    def inside(self, *names):
        """Call these functions of inside.py in turn, and return what the last one returns."""
        calls = ", ".join(f"inside.{name}()" for name in names)
        code = f"import json; from tests.backups import inside; print(json.dumps([{calls}][-1]))"
        return json.loads(self.heldout("manage", "shell", "-v0", "-c", code))

    def connect(self):
        if url := self.env.get("HELDOUT_DATABASE_URL"):
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.database, isolation_level=None, timeout=30))

    def sql(self, query, *values):
        with self.connect() as database:
            cursor = database.execute(query, values)
            return cursor.fetchall() if cursor.description else None

    def dump(self):
        with self.connect() as database:
            return list(database.iterdump())

    def files(self):
        return {path.name: path.read_bytes() for path in self.data.glob("files/*/*")}
