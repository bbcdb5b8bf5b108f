"""Counting requests, and logging each when asked to.

A request adds to two numbers in its own process's memory. A thread adds those to one row of the
database every few seconds, so any web process on any host can answer for all of them.
"""

import logging
import threading
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error, close_old_connections, transaction
from django.http import HttpRequest, HttpResponse

from courseware.operations.logs import page_of
from courseware.operations.models import Tally

BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)  # seconds
FLUSH_SECONDS = 10
Key = tuple[str, int, int]  # the view, the status, and the place among BOUNDS

log = logging.getLogger(__name__)


class Counts:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: defaultdict[Key, list[float]] = defaultdict(lambda: [0, 0])

    def add(self, key: Key, count: float, seconds: float) -> None:
        with self._lock:
            held = self._held[key]
            held[0] += count
            held[1] += seconds

    def flush(self) -> None:
        with self._lock:
            taken = dict(self._held)
            self._held.clear()
        try:
            if taken:
                _store(taken)
        except Error as error:
            log.warning("Request counts will be stored later (%s)", error)
            for key, (count, seconds) in taken.items():
                self.add(key, count, seconds)

    def keep_flushing(self) -> None:
        while True:
            time.sleep(FLUSH_SECONDS)
            close_old_connections()
            self.flush()


@transaction.atomic
def _store(taken: dict[Key, list[float]]) -> None:
    tally, _ = Tally.objects.select_for_update().get_or_create(name="requests")
    for key, (count, seconds) in taken.items():
        name = " ".join(map(str, key))
        before = tally.counts.get(name, (0, 0))
        tally.counts[name] = before[0] + count, before[1] + seconds
    tally.save()


def stored() -> dict[Key, list[float]]:
    tally = Tally.objects.filter(name="requests").first() or Tally()
    split = ((name.rsplit(" ", 2), sums) for name, sums in tally.counts.items())
    return {(view, int(status), int(place)): sums for (view, status, place), sums in split}


class TrafficMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response, self.counts = get_response, Counts()
        self.counting, self.logging = bool(settings.METRICS_TOKEN), log.isEnabledFor(logging.INFO)
        if not (self.counting or self.logging):
            raise MiddlewareNotUsed
        if self.counting:
            threading.Thread(target=self.counts.keep_flushing, daemon=True).start()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = self.get_response(request)
        seconds, status = time.perf_counter() - began, response.status_code
        if self.counting:
            view = request.resolver_match.view_name if request.resolver_match else "none"
            self.counts.add((view, status, bisect_left(BOUNDS, seconds)), 1, seconds)
        if self.logging:
            log.info("%s %s %s %.0f ms", status, request.method, page_of(request), 1000 * seconds)
        return response
