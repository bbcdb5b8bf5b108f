"""What the tests do and see inside a site, through its models and pages. See `Place.inside`."""

import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from courseware import files
from courseware.accounts.models import User
from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt, Slot
from courseware.courses.models import AuditEntry, Enrolment
from courseware.grading.models import Result, Submission
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from tests.courseware import cast, doing
from tests.servers import PASSWORD

PAGES = {
    "student": [
        "/c/1/marks/",
        "/c/1/attempts/1/",
        "/c/1/submissions/1/",
        "/c/1/submissions/1/file/",
    ],
    "instructor": ["/teach/1/gradebook/", "/teach/1/gradebook.csv"],
}


def _member(name):
    return Enrolment.objects.get(user__username=name)


def add_awkward_values():
    moment = datetime(2027, 1, 2, 3, 4, 5, 678901, tzinfo=UTC)
    text = 'tab\t line\n\r back\\slash \\N "quoted" é 😀 \u2028 '
    AuditEntry.objects.create(course_id=1, by_id=1, what=text, why="", at=moment)
    gone = AuditEntry.objects.create(id=9000, course_id=1, by_id=1, what="", why="", at=moment)
    AuditEntry.objects.filter(id=gone.id)._raw_delete("default")
    raw = {"zebra": 1e23, "a": [0.1, -0.0, 2**70, None, "\0", "\ud800"], "mid": 1.0}
    Slot.objects.filter(id=6).update(raw=raw, override=Fraction(0), credit=Fraction(0))
    Slot.objects.filter(id=5).update(credit=Fraction(1, 3 * 10**30))
    Result.objects.update(rung=bytes(range(256)), seconds=0.1 + 0.2, public_high=float("inf"))
    Enrolment.objects.filter(id=_member("classmate").id).update(time_factor=Decimal("1.35"))
    for name in PAGES:
        Client().force_login(User.objects.get(username=name))


def marks():
    return {
        f"{work.slug} {name}": str(doing.cell(work, _member(name)).earned)
        for work in Assessment.objects.filter(slug__in=["quiz", "lab"])
        for name in ("student", "classmate")
    }


def _shown(field, value):
    if field.get_internal_type() == "JSONField":  # not ExactJSONField, whose order counts
        return json.dumps(value, sort_keys=True)
    return repr(bytes(value) if isinstance(value, memoryview) else value)


def rows():
    """Of every model there is."""
    return {
        model._meta.label: sorted(
            list(map(_shown, model._meta.concrete_fields, row, strict=True))
            for row in model._base_manager.values_list()
        )
        for model in apps.get_models(include_auto_created=True)
    }


def indexes():
    """And keys, by table."""
    with connection.cursor() as cursor:
        return {
            table: sorted(
                map(repr, connection.introspection.get_constraints(cursor, table).items())
            )
            for table in connection.introspection.table_names()
        }


def _pages():
    """As seen by those who were signed in before the backup."""
    seen = {}
    for session in Session.objects.all():
        client = Client(HTTP_HOST="localhost")
        client.cookies[settings.SESSION_COOKIE_NAME] = session.session_key
        for url in PAGES[User.objects.get(id=session.get_decoded()["_auth_user_id"]).username]:
            reply = client.get(url)
            assert reply.status_code == 200, (url, reply.status_code)
            seen[url] = re.sub(r"\b[A-Za-z0-9]{64}\b", "TOKEN", reply.getvalue().decode())
    return seen


def everything():
    plain = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    settings.STORAGES["staticfiles"] = plain
    settings.STATIC_ROOT.mkdir(exist_ok=True)
    return {
        "rows": rows(),
        "marks": marks(),
        "receipts": list(Attempt.objects.order_by("id").values_list("receipt", flat=True)),
        "files": {digest: sha256(files.get(digest)).hexdigest() for digest in files.digests()},
        "waiting": Job.objects.filter(finished=None).count(),
        "password": User.objects.get(username="student").check_password(PASSWORD),
        "key": str(settings.SECRET_KEY),
        "pages": _pages(),
    }


def go_on_working():
    entry = AuditEntry.objects.create(course_id=1, by_id=1, what="Moved", why="")
    doing.sit(Assessment.objects.get(slug="quiz"), _member("student"), dict.fromkeys([1, 2, 3]))
    cast.enrol(_member("student").course, "newcomer")
    drain()
    status = Submission.objects.get(student=_member("classmate")).result.status
    return {"marks": marks(), "status": status, "next id": entry.id}
