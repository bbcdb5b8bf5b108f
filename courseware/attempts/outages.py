"""Giving back the time that the server was down.

Web servers leave a heartbeat in the database. Whoever finds a gap before it adds that gap to every
timed attempt that was under way, before any request can find the attempt overdue. Meanwhile
workers and commands expire attempts only up to the last heartbeat, so an outage never ends one.
"""

import threading
import time
from datetime import datetime, timedelta

from django.db import close_old_connections, transaction
from django.utils import timezone

from courseware.attempts.models import Attempt, Heartbeat
from courseware.attempts.timing import add_time
from courseware.jobs.outages import report

INTERVAL = timedelta(seconds=2)
OUTAGE = 2 * INTERVAL


@transaction.atomic
def beat(now: datetime) -> None:
    last, _ = Heartbeat.objects.select_for_update().get_or_create(id=1, defaults={"at": now})
    gap = now - last.at
    if gap > OUTAGE:
        interrupted = Attempt.objects.filter(timed=True, deadline__gt=last.at)
        add_time(interrupted, gap.total_seconds(), last.at, "the server was down")
    if gap > timedelta(0):
        Heartbeat.objects.update(at=now)


def served_until(now: datetime) -> datetime:
    """The present, or during an outage its start."""
    last = Heartbeat.objects.values_list("at", flat=True).first()
    return last if last and now - last > OUTAGE else now


class Pulse:
    """A web process's part. Once started, it beats in a thread, and before a request if behind."""

    def __init__(self) -> None:
        self._beaten: datetime | None = None

    def start(self) -> None:
        """It touches no database, so a web process can start while that is away."""
        self._beaten = timezone.now() - 2 * OUTAGE
        threading.Thread(target=self._keep_beating, daemon=True).start()

    def catch_up(self) -> None:
        if self._beaten and timezone.now() - self._beaten > OUTAGE:
            self._beat()

    def _beat(self) -> None:
        now = timezone.now()
        beat(now)
        self._beaten = now

    def _keep_beating(self) -> None:
        while True:
            try:
                close_old_connections()
                self._beat()
            except Exception as error:
                report(error, "The heartbeat")
            time.sleep(INTERVAL.total_seconds())


pulse = Pulse()
