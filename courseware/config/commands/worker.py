"""`heldout worker`: a Celery worker, with a sandbox for each of its processes."""

import argparse
import gc
import os
import sys
import threading
import time
import warnings

from courseware.config.commands.web import cores, count
from courseware.config.supervisor import stop_with_supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--slots",
        type=count,
        default=min(4, cores()),
        help="how many submissions to grade at once (%(default)s)",
    )


def _stop_without_slots() -> None:
    """Celery replaces no slot while Redis is away. Whatever runs this command will start anew."""
    from billiard.process import active_children

    from courseware.jobs.runner import stopping

    while not active_children():
        time.sleep(1)
    missed = 0
    while missed < 3:
        time.sleep(1)
        missed = 0 if active_children() or stopping() else missed + 1
    print("heldout: Every slot of this worker has stopped.", file=sys.__stderr__, flush=True)
    os._exit(1)


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap, starting

    supervised = stop_with_supervisor()
    os.environ |= {"CELERY_SKIP_CHECKS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    bootstrap.start_django()
    if not supervised:
        starting.set_up()
    from celery.apps import worker
    from celery.exceptions import SecurityWarning
    from django.conf import settings

    from courseware.jobs import runner
    from courseware.jobs.celery import app

    starting.drop_locks_when_frozen(settings.JOB_LEASE)
    runner.find_work()  # before the slots fork, so that they share it
    gc.freeze()
    os.nice(10)  # pages come before grading
    warnings.filterwarnings("ignore", category=SecurityWarning)  # submissions run in the sandbox
    vars(worker)["safe_say"] = lambda *_: None  # its banners on stopping heed no setting
    if settings.REDIS_URL:
        threading.Thread(target=_stop_without_slots, daemon=True).start()
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={args.slots}", *quiet])
    return 0
