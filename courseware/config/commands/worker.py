"""`heldout worker`: a Celery worker, with a sandbox for each of its processes."""

import argparse
import gc
import os
import warnings

from courseware.config.commands.web import cores
from courseware.config.supervisor import stop_with_supervisor


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 256:
        raise argparse.ArgumentTypeError("give a number from 1 to 256")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--slots",
        type=_count,
        default=min(4, cores()),
        help="how many submissions to grade at once (%(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap

    stop_with_supervisor()
    os.nice(10)  # pages come before grading
    os.environ |= {"CELERY_SKIP_CHECKS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    bootstrap.start_django()
    from celery.exceptions import SecurityWarning
    from django.utils.module_loading import autodiscover_modules

    from courseware.jobs.celery import app

    autodiscover_modules("work")  # before the slots fork, so that they share it
    gc.freeze()
    warnings.filterwarnings("ignore", category=SecurityWarning)  # submissions run in the sandbox
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={args.slots}", *quiet])
    return 0
