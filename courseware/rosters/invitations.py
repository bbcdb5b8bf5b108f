"""Mailing a sign-in code to each person who has yet to choose a password."""

from dataclasses import dataclass
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import mailers
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from courseware import locks
from courseware.accounts import codes
from courseware.accounts.mail import send_code
from courseware.accounts.models import SignInCode
from courseware.courses import audit, people
from courseware.courses.models import Course, Enrolment
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.refusal import Refused
from courseware.rosters import listed

KIND = "invitations"
A_TURN = 50  # mails, after which the worker is free for other jobs
TEXT = """You have been added to {course} on Heldout.

{{way_in}}

There you choose a password, or add the course to an account that you already have.
It works once, for {days} days.
"""


@dataclass(frozen=True)
class Standing:
    uninvited: int
    sending: bool
    error: str


def _uninvited(course: Course) -> QuerySet[Any]:
    """With the address that this course's staff gave. Another course's may lead anywhere."""
    live = SignInCode.objects.filter(course_id=course.id, mailed=True, expires__gt=timezone.now())
    waiting = people.unclaimed(course).exclude(user__in=live.values("user"))
    listing = listed.listings(course).filter(enrolment=OuterRef("pk")).exclude(email="")
    vouched = Q(id=OuterRef("pk"), user__vouched_by__in=listed.instructors(course))
    typed = Enrolment.objects.filter(vouched).values("user__email")
    sources = Subquery(listing.values("email")), Subquery(typed), Value("")
    return waiting.annotate(to=Coalesce(*sources, output_field=TextField())).exclude(to="")


def standing(course: Course) -> Standing:
    job = Job.objects.filter(kind=KIND, subject=course.id).order_by("id").last()
    failed = job.error if job and job.state == Job.State.FAILED else ""
    return Standing(_uninvited(course).count(), bool(job and not job.finished), failed)


@transaction.atomic
def invite(by: Enrolment) -> None:
    locks.lock(by.course)
    if (now := standing(by.course)).uninvited and not now.sending:
        if not settings.EMAIL_ENABLED:
            raise Refused("This site sends no mail. Print the codes instead.")
        audit.record(by, f"Asked for {now.uninvited} invitations to be mailed")
        enqueue(KIND, by.course_id, Priority.BULK, by=by.id, after=0)


def send(lease: Lease) -> None:
    job = lease.job
    by = Enrolment.objects.select_related("course").get(id=job.details["by"])
    turn = list(_uninvited(by.course).filter(id__gt=job.details["after"]).order_by("id")[:A_TURN])
    terms = codes.Terms(by.course_id, by.user_id, mailed=True)
    text, refused = TEXT.format(course=by.course, days=terms.lifetime.days), []
    with mailers.default as server:
        for place in turn:
            try:
                send_code(server, place.user, place.to, f"Join {by.course}", text, terms)
            except SMTPRecipientsRefused, ValueError:  # the second: no header can hold it
                refused.append(place.to)
    with lease.finishing():
        if refused:
            audit.record(by, f"No invitation could be sent to {', '.join(refused)}")
        if len(turn) == A_TURN:
            enqueue(KIND, job.subject, Priority.BULK, by=by.id, after=turn[-1].id)
