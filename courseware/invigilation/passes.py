"""Sign-in codes for one exam, and the confined sessions that they open."""

from datetime import datetime, timedelta
from typing import TypedDict

from django.db import transaction
from django.db.models import Max, QuerySet

from courseware.accounts import codes
from courseware.accounts.models import User
from courseware.assessments.models import Assessment
from courseware.assessments.timetable import timetable_of
from courseware.attempts import ending, starting
from courseware.attempts.models import Event
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.invigilation.models import ExamPass
from courseware.invigilation.standing import Exam
from courseware.locks import lock
from courseware.refusal import Refused

SESSION_KEY = "exam_pass"
LIFETIME = timedelta(minutes=30)  # of a code that has not been typed
TO_START = timedelta(hours=2)  # from signing in


class Held(TypedDict):
    """What a confined session remembers."""

    id: int
    exam: int
    latest: int | None  # the student's last attempt at signing in
    began: bool  # the session has seen an attempt under way
    start_by: float


def _log(exam: Assessment, student: Enrolment, what: str, now: datetime) -> bool:
    attempt = student.attempts.filter(assessment=exam, handed_in=None).first()
    return bool(attempt and Event.objects.create(attempt=attempt, what=what, at=now))


@transaction.atomic
def issue(by: Enrolment, exam: Assessment, student: Enrolment, now: datetime) -> str:
    """It replaces any earlier code, and ends the session which that one opened."""
    lock(student)
    made = ending.settled(list(student.attempts.filter(assessment=exam)), now)
    if not _log(exam, student, f"{by} issued a sign-in code for this exam", now):
        window = timetable_of(exam, student).current(exam, student, now)
        soon = max(now, min(window.opens or now, now + TO_START)) if window else now
        if obstacle := starting.obstacle(exam, window, made, soon):
            raise Refused(f"{student} can't sit this exam now, and would be told: {obstacle}")
    code = codes.new_code()
    ExamPass.objects.filter(assessment=exam, student=student).delete()
    ExamPass.objects.create(
        assessment=exam, student=student, digest=codes.digest(code), expires=now + LIFETIME
    )
    audit.record(by, f"Issued {student} a sign-in code for {exam}")
    return code


def _live(code: str, now: datetime) -> QuerySet[ExamPass]:
    unused = ExamPass.objects.filter(digest=codes.digest(code), used=False, expires__gt=now)
    return unused.filter(student__active=True, student__user__is_active=True)


def is_live(code: str, now: datetime) -> bool:
    return _live(code, now).exists()


@transaction.atomic
def redeem(code: str, now: datetime) -> tuple[User, Held]:
    """Of two requests with one code, one succeeds."""
    found = _live(code, now).first()
    if not found or not ExamPass.objects.filter(id=found.id, used=False).update(used=True):
        raise Refused(codes.UNKNOWN)
    exam, student = found.assessment, found.student
    return student.user, Held(
        id=found.id,
        exam=exam.id,
        latest=student.attempts.filter(assessment=exam).aggregate(last=Max("id"))["last"],
        began=_log(exam, student, "Signed in with a code for this exam", now),
        start_by=(now + TO_START).timestamp(),
    )


def is_spent(held: Held, exam: Exam, now: datetime) -> bool:
    """Whether the sitting for which the code was given is over."""
    sat = held["began"] or exam.latest != held["latest"]
    return not exam.attempt and (sat or now.timestamp() > held["start_by"])
