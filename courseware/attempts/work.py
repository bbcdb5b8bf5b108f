"""The chore that ends attempts whose time has run out."""

from django.utils import timezone

from courseware.attempts.ending import expire_overdue
from courseware.attempts.models import Attempt
from courseware.jobs.registry import chore


@chore
def expire() -> None:
    expire_overdue(Attempt.objects.all(), timezone.now())
