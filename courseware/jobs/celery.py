"""The Celery app. Its one task carries no payload: it means "look at the jobs table"."""

import threading

from celery import Celery
from celery.signals import worker_process_init
from django.db import close_old_connections

app = Celery("heldout")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="work")
def work() -> None:
    from courseware.jobs.runner import drain

    close_old_connections()
    drain()


@worker_process_init.connect
def _start_sweeping(**_: object) -> None:
    from courseware.jobs.runner import sweep

    threading.Thread(target=sweep, args=[threading.Event()], daemon=True).start()
