"""Telling workers that there is work, from a thread, so that no request waits on the broker."""

import logging
import threading
from functools import cache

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

    while _wanted.wait():
        _wanted.clear()
        try:
            work.delay()
        except Exception as error:
            log.warning("The broker took no message (%s). Workers will sweep instead.", error)
