"""The demonstration: the bundled course, a simulated class, and two people to sign in as."""

import json
from datetime import datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from courseware.accounts.codes import new_code
from courseware.accounts.models import User
from courseware.analysis.simulated import term
from courseware.assessments import loading
from courseware.assessments.models import Purpose
from courseware.attempts.scheduling import change_rules
from courseware.courses import people
from courseware.courses.models import Enrolment
from courseware.refusal import Refused

NAMES = ("instructor", "student")


def _schedule(instructor: Enrolment) -> None:
    """Homework falls due a unit a week, starting next week."""
    now, course = timezone.now(), instructor.course
    for work in course.assessments.filter(purpose=Purpose.HOMEWORK).select_related("unit"):
        if work.unit:
            day = now.date() + timedelta(weeks=work.unit.number)
            closes = datetime.combine(day, time(18), course.zone)
            change_rules(instructor, work, work.published, now, closes=closes)


@transaction.atomic
def _create(logins: dict[str, str]) -> None:
    from grader.authoring.folder import load_course

    instructor, student = (
        User.objects.create(
            username=name,
            first_name="Demo",
            last_name=name.title(),
            password=make_password(password),
            can_teach=name == "instructor",
        )
        for name, password in logins.items()
    )
    folder = load_course(loading.BUNDLED)
    teaching = people.create_course(instructor, folder.title)
    people.enrol(teaching.course, [student])
    loading.apply(teaching.course, loading.plan(teaching.course, folder), trusted=True)
    _schedule(teaching)
    term.begin(teaching)


def ensure() -> dict[str, str]:
    """Set the demonstration up once, and return the passwords that it was given, by username."""
    record = Path(settings.DATA_DIR, "demo-logins.json")
    if not User.objects.filter(username__in=NAMES).exists():
        record.write_text(json.dumps({name: new_code().lower() for name in NAMES}))
        _create(json.loads(record.read_text()))
    elif not record.exists():
        raise Refused(
            "This site already has an account named instructor or student. "
            "Give the demonstration a folder of its own with --data."
        )
    return dict(json.loads(record.read_text()))
