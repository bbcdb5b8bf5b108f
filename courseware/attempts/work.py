"""The chore that ends attempts whose time has run out."""

from courseware.attempts.ending import expire_overdue
from courseware.attempts.models import Attempt
from courseware.attempts.outages import last_beat
from courseware.jobs.registry import chore


@chore
def expire() -> None:
    if served_until := last_beat():
        expire_overdue(Attempt.objects.all(), served_until)
