"""Real PostgreSQL, Redis and S3 servers for a test, on loopback, with folders of their own."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import psycopg
import redis
from botocore.config import Config

from tests.programs import program

PASSWORD = "only-for-tests"
ON_CLUSTER = os.environ.get("HELDOUT_TEST_CLUSTER") == "1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(look, seconds=90):
    """What `look` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {look}"
        time.sleep(0.05)
    return found


class Server:
    """`with Server() as server`. Between `stop` and `start` it keeps its port and its data."""

    stop_signal = signal.SIGKILL
    user = None

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="heldout-server-"))
        self.process = None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as out:
            self.process = subprocess.Popen(
                self.command(), stdout=out, stderr=out, cwd=self.folder, user=self.user
            )

        def ready():
            assert self.process.poll() is None, log.read_text()[-2000:]
            with suppress(Exception):
                self.probe()
                return True
            return False

        eventually(ready)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            self.process.wait(30)


class PostgreSQL(Server):
    stop_signal = signal.SIGQUIT  # no clean shutdown, so the next start recovers as from a crash
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, durable=True, tables="data"):
        """`tables` is the folder for everything but the write-ahead log."""
        self.durable, self.tables = durable, tables

    def prepare(self):
        if self.user:
            os.chown(self.folder, pwd.getpwnam(self.user).pw_uid, -1)
        options = ["-Uheldout", "-Atrust", "-EUTF8", "--locale=C.UTF-8", "--no-sync"]
        options += ["--locale-provider=icu", "--icu-locale=en-GB", f"-X{self.folder}/wal"]
        subprocess.run(
            [program("initdb"), *options, self.tables],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        options = [f"-D{self.tables}", "-h127.0.0.1", f"-p{self.port}", "-k", "", "-N200"]
        return [program("postgres"), *options, *([] if self.durable else ["-F"])]

    @property
    def url(self):
        return f"postgresql://heldout:{PASSWORD}@127.0.0.1:{self.port}/postgres"

    def probe(self):
        psycopg.connect(self.url).close()


class Redis(Server):
    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server"), *options, "--requirepass", PASSWORD]

    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url, socket_timeout=2, retry=None)

    def probe(self):
        with self.client() as client:
            client.ping()


class ObjectStore(Server):
    """SeaweedFS, with one bucket.

    After its first write it holds back the rest until it is 15 seconds old, and may fail them.
    `settle` waits that out, so call it after whatever else has to start.
    """

    bucket = "heldout"

    def prepare(self):
        keys = [{"accessKey": "heldout", "secretKey": PASSWORD}]
        identity = {"name": "heldout", "credentials": keys, "actions": ["Admin", "Read", "Write"]}
        (self.folder / "keys.json").write_text(json.dumps({"identities": [identity]}))
        names = ["master.port", "volume.port", "filer.port"]
        names += [f"{name}.grpc" for name in [*names, "s3.port"]]
        with ExitStack() as held:  # all at once, so that no two are the same
            taken = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
            self.ports = {name: s.getsockname()[1] for name, s in zip(names, taken, strict=True)}

    def command(self):
        options = self.ports | {
            "ip": "127.0.0.1",
            "dir": self.folder,
            "s3.port": self.port,
            "s3.port.iceberg": 0,
            "s3.config": "keys.json",
            "s3.localSocket": self.folder / "s3.sock",
            "filer.localSocket": self.folder / "filer.sock",
            "master.peers": "none",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 64,
            "volume.minFreeSpace": "100MiB",
        }
        return [program("weed"), "server", "-s3", *(f"-{k}={v}" for k, v in options.items())]

    @property
    def url(self):
        return f"http://heldout:{PASSWORD}@127.0.0.1:{self.port}/{self.bucket}"

    def client(self, seconds=10):
        return boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id="heldout",
            aws_secret_access_key=PASSWORD,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=seconds),
        )

    def probe(self, seconds=10):
        client = self.client(seconds)
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket=self.bucket)
        client.put_object(Bucket=self.bucket, Key="ready", Body=b"yes")
        client.delete_object(Bucket=self.bucket, Key="ready")

    def settle(self):
        self.probe(seconds=90)


class Cluster:
    """All three servers. `env` points a process at them."""

    def __init__(self, database=None):
        self.database = database or PostgreSQL()

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.database)
            self.broker = stack.enter_context(Redis())
            self.store = stack.enter_context(ObjectStore())
            self._servers = stack.pop_all()
        self.env = {
            "HELDOUT_DATABASE_URL": self.database.url,
            "HELDOUT_REDIS_URL": self.broker.url,
            "HELDOUT_S3_URL": self.store.url,
        }
        return self

    def __exit__(self, *_):
        self._servers.close()
