"""Asking a worker for a few variants of a generator that is being written."""

from typing import Any

from django.db import transaction

from courseware.courses.models import Enrolment
from courseware.editing.models import Trial
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue

SHOWN = 3
SEEDS = 20


@transaction.atomic
def ask(by: Enrolment, content: dict[str, Any]) -> Trial:
    """It replaces the same person's earlier trials, so fast typing builds no queue."""
    by.trials.all().delete()
    trial = by.trials.create(content=content)
    enqueue("try_generator", trial.id, Priority.HOMEWORK, owner=by.user_id)
    return trial
