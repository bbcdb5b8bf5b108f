"""What the benchmarks of the site share: a real `heldout up`, and a light HTTP client for it."""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.journeys.site import PASSWORD, Site

__all__ = ["PASSWORD", "Client", "Scene", "Site", "percentile", "report", "running_site"]

_SERVE_SCENE = """
import json, sys
sys.path[:0] = {paths!r}
import {module} as scene
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(getattr(scene, name)(*arguments)), flush=True)
"""


@contextmanager
def running_site(*options):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), *options) as site:
        yield site


class Scene:
    """Calls a module's functions in one long-lived process that has Django set up on the site."""

    def __init__(self, site, module):
        here = Path(__file__).parent
        code = _SERVE_SCENE.format(paths=[str(here), str(here.parent)], module=module)
        self.process = subprocess.Popen(
            [*site.command, "manage", "shell", "-v0", "-c", code],
            env=site.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def __call__(self, *call):
        print(json.dumps(call), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


class Reply(NamedTuple):
    status: int
    location: str
    text: str
    ms: float


class Client:
    """One browser's connection and cookies. It is bare, because it shares the server's cores."""

    def __init__(self, port):
        self.port, self.cookies, self._stream, self._turn = port, {}, None, asyncio.Lock()

    async def request(self, path, form=None, accept="text/html"):
        body = urlencode(form or {}).encode()
        lines = [
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1",
            "Host: 127.0.0.1",
            f"Accept: {accept}",
            "Cookie: " + "; ".join(map("=".join, self.cookies.items())),
            f"X-CSRFToken: {self.cookies.get('csrftoken', '')}",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(body)}",
        ]
        message = "\r\n".join([*lines, "", ""]).encode() + body
        async with self._turn:
            start = time.perf_counter()
            try:
                async with asyncio.timeout(60):
                    status, location, text = await self._exchange(message)
            except (OSError, EOFError) as error:
                self.close()
                raise ConnectionError(repr(error)) from error
            return Reply(status, location, text, 1000 * (time.perf_counter() - start))

    async def _exchange(self, message):
        if self._stream is None or self._stream[0].at_eof():  # the server closes idle ones
            self.close()
            self._stream = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self._stream
        writer.write(message)
        first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")
        headers = {}
        for name, _, value in (line.partition(": ") for line in rest):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self.cookies.update([value.strip().partition(";")[0].split("=", 1)])
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        if "transfer-encoding" in headers:
            while len(chunk := await reader.readexactly(int(await reader.readline(), 16) + 2)) > 2:
                body += chunk[:-2]
        return int(first.split()[1]), headers.get("location", ""), body.decode(errors="replace")

    def close(self):
        if self._stream:
            self._stream[1].close()
        self._stream = None

    async def sign_in(self, username):
        await self.request("/sign-in/")
        return await self.request("/sign-in/", {"username": username, "password": PASSWORD})


def percentile(values, share):
    return round(sorted(values)[int(share * (len(values) - 1))], 2) if values else None


def report(figures, as_json):
    for name, value in figures.items():
        print(f"{name:32} {value}")
    if as_json:
        print(json.dumps(figures))
