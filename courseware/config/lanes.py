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
from contextlib import closing, nullcontext
from io import BytesIO
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from courseware.ui.arrival import ARRIVED

THREADS = 1000  # requests that a process can hold at once; more wait their turn unsorted
LARGE_BYTES = 256 * 1024
LARGE_AT_ONCE = 16  # bodies are held in memory
LANES = re.compile(
    r"(?P<sitting>/(attempts|practice)/\d+/.|^/static/|^/healthz)"
    r"|(?P<password>^/sign-in/)|(?P<provider>^/oidc/)"
    r"|(?P<crowd>/(submit|progress|start)/$|/submissions(/\d+)?/?$|/attempts$)"
)


def lane_of(path: str) -> str:
    found = LANES.search(path)
    return str(found.lastgroup) if found else "other"


class Lanes:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._lanes = {name: ThreadPoolExecutor(1, name) for name in [*LANES.groupindex, "other"]}
        self._large = threading.Semaphore(LARGE_AT_ONCE)
        sys.setswitchinterval(0.0005)  # a save gives way at every query, and must get back soon

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if length > settings.MAX_REQUEST_BYTES:
            length = 0  # the site refuses it unread
        with self._large if length > LARGE_BYTES else nullcontext():
            if length:
                body = environ["wsgi.input"].read(length)
                if len(body) < length:
                    start_response("400 Bad Request", [("Content-Type", "text/plain")])
                    return [b"The request was cut short. Nothing was changed.\n"]
                environ["wsgi.input"] = BytesIO(body)
            environ[ARRIVED] = timezone.now()
            lane = self._lanes[lane_of(environ["PATH_INFO"])]
            return lane.submit(self._answer, environ, start_response).result()

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response: Any = self._application(environ, start_response)
        if response.streaming:  # a file, which the request's own thread sends at the reader's pace
            close_old_connections()
            return cast(Iterable[bytes], response)
        with closing(response):
            return [response.content]
