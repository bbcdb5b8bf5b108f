"""Telling workers that there is work, from a thread, so that no request waits on the broker."""

import logging
import threading
import time
from functools import cache

APART_SECONDS = 0.05  # a woken worker runs all that it finds, so a rush needs few messages

_wanted = threading.Event()
log = logging.getLogger(__name__)


def wake() -> None:
    _wanted.set()
    start_publisher()


@cache
def start_publisher() -> None:
    threading.Thread(target=_publish, daemon=True).start()


def _publish() -> None:
    from courseware.jobs.celery import work  # importing Celery takes longer than a request

    working = True
    while _wanted.wait():
        _wanted.clear()
        try:
            work.delay()
            working = True
            time.sleep(APART_SECONDS)
        except Exception as error:
            if working:
                log.warning("The broker took no message (%s). Workers will sweep instead.", error)
            working = False
            time.sleep(1)  # as long as a sweep takes to come round
