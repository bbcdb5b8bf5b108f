"""The Celery app. Its one task carries no payload: it means "look at the jobs table"."""

import threading

from celery import Celery
from celery.signals import worker_process_init, worker_process_shutdown, worker_shutting_down

app = Celery("heldout")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf["CELERY_DB_REUSE_MAX"] = 1_000_000  # or Celery would reconnect for every message


@app.task(name="work")
def work() -> None:
    from courseware.jobs import runner

    runner.attempt(runner.drain)


@worker_process_init.connect
def _start_sweeping(**_: object) -> None:
    from courseware.jobs.runner import sweep

    threading.Thread(target=sweep, args=[threading.Event()], daemon=True).start()


@worker_shutting_down.connect
def _take_no_more(**_: object) -> None:
    from courseware.jobs.runner import take_no_more

    take_no_more()


@worker_process_shutdown.connect
def _finish(**_: object) -> None:
    from courseware.jobs.runner import finish_job_in_hand

    finish_job_in_hand()
