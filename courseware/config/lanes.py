"""Lanes through a web process, so that a crowd at one door holds up nobody at another.

The server gives each request a thread, which only receives it and waits. Django runs in one thread
for each lane, with one database connection each. An exam's saves thus overtake a rush of
submissions, an instructor's export or a silent file store, and a slow upload delays nobody else.
"""

import re
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from courseware.arrival import ARRIVED

THREADS = 1000  # requests that a process can hold at once; more wait their turn unsorted
LARGE_BYTES = 256 * 1024
MAX_HELD_BYTES = 4 * 1024**3  # of large requests that wait their turn
BUSY = "503 Service Unavailable"
LANES = re.compile(
    r"(?P<sitting>/(attempts|practice)/\d+/.|^/static/|^/healthz)"
    r"|(?P<password>^/sign-in/)|(?P<provider>^/oidc/)"
    r"|(?P<crowd>/(submit|progress|start)/$|/submissions(/\d+)?/?$|/attempts$)"
    r"|(?P<export>^/teach/\d+/exports/.|^/(teach|api/v1/courses)/\d+/gradebook\.)"
)


def lane_of(path: str) -> str:
    found = LANES.search(path)
    return str(found.lastgroup) if found else "other"


class _Unreceived(Exception):
    """With the status, and the cause."""


class Lanes:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._lanes = {name: ThreadPoolExecutor(1, name) for name in [*LANES.groupindex, "other"]}
        self._room = threading.Semaphore(MAX_HELD_BYTES // LARGE_BYTES)
        sys.setswitchinterval(0.0005)  # a save gives way at every query, and must get back soon

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        with ExitStack() as held:
            if 0 < length <= settings.MAX_REQUEST_BYTES:  # the site refuses a larger one unread
                try:
                    environ["wsgi.input"] = self._receive(environ["wsgi.input"], length, held)
                except _Unreceived as refusal:
                    status, cause = refusal.args
                    start_response(status, [("Content-Type", "text/plain")])
                    return [f"{cause} Nothing was changed. Send it again.\n".encode()]
            environ[ARRIVED] = timezone.now()
            lane = self._lanes[lane_of(environ["PATH_INFO"])]
            return lane.submit(self._answer, environ, start_response).result()

    def _receive(self, stream: IO[bytes], length: int, held: ExitStack) -> IO[bytes]:
        """A large body waits on the disk, and takes room there only as its bytes come."""
        body = held.enter_context(SpooledTemporaryFile(LARGE_BYTES))  # noqa: SIM115
        while left := length - body.tell():
            if not (chunk := stream.read(min(left, LARGE_BYTES))):
                raise _Unreceived("400 Bad Request", "The request was cut short.")
            if length > LARGE_BYTES:
                if not self._room.acquire(blocking=False):
                    raise _Unreceived(BUSY, "Too many uploads are waiting.")
                held.callback(self._room.release)
            try:
                body.write(chunk)
            except OSError as error:
                raise _Unreceived(BUSY, "The server's disk is full.") from error
        body.seek(0)
        return body

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response: Any = self._application(environ, start_response)
        if response.streaming:  # a file, which the request's own thread sends at the reader's pace
            close_old_connections()
            return cast(Iterable[bytes], response)
        with closing(response):
            return [response.content]
