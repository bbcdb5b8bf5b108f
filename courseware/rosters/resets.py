"""Resetting a password by mail.

The request does the same work whether or not the account exists: it queues a job, which looks.
Those jobs are also the record that the limits count.
"""

from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.core.mail import mailers
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from courseware.accounts import codes
from courseware.accounts.mail import send_code
from courseware.accounts.models import User
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.refusal import Refused

KIND = "password_reset"
HOUR = timedelta(hours=1)
FOR_ONE_NAME = 3
FROM_ONE_ADDRESS = 200  # a whole room may share it
ACCOUNTS_AN_ADDRESS = 5
TEXT = """Somebody asked to reset the password of {username} on Heldout.

{{way_in}}

It works once, for an hour. If you did not ask, ignore this: your password has not changed.
"""


@transaction.atomic
def request(typed: str, source: str) -> None:
    if not settings.EMAIL_ENABLED:
        raise Refused("This site sends no mail. Ask your instructor for a sign-in code.")
    name = User.normalize_username(typed)
    subject = int.from_bytes(sha256(name.encode()).digest()[:7])
    recent = Job.objects.filter(kind=KIND, created__gt=timezone.now() - HOUR)
    if (
        recent.filter(subject=subject).count() >= FOR_ONE_NAME
        or recent.filter(details__source=source).count() >= FROM_ONE_ADDRESS
    ):
        raise Refused(
            "There have been too many requests. Look for an earlier mail, or wait an hour."
        )
    enqueue(KIND, subject, Priority.HOMEWORK, name=name, source=source)


def _terms(user: User) -> codes.Terms | None:
    """An address that an instructor gave may be their own, so it opens no more than they can."""
    if not user.email_from_staff:
        return codes.Terms(mailed=True, lifetime=HOUR)
    match list(user.enrolments.all()[:2]):
        case [only] if only.active and not (only.is_staff or user.is_privileged):
            return codes.Terms(only.course_id, mailed=True, lifetime=HOUR)
    return None


def send(lease: Lease) -> None:
    name = lease.job.details["name"]
    accounts = User.objects.filter(is_active=True).exclude(email="").alias(address=Lower("email"))
    for user in accounts.filter(Q(username=name) | Q(address=name))[:ACCOUNTS_AN_ADDRESS]:
        if terms := _terms(user):
            text = TEXT.format(username=user.username)
            send_code(mailers.default, user, user.email, "Reset your password", text, terms)
    with lease.finishing():
        pass
