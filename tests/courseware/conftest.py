"""The small course, stocked and prepared once by the real jobs in the real sandbox."""

from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from courseware.assessments.models import Assessment
from courseware.bank import engine
from courseware.courses.models import Enrolment
from courseware.jobs import queue
from courseware.jobs.runner import drain
from tests.courseware import cast


@pytest.fixture(autouse=True)
def _no_broker(monkeypatch):
    """These tests run jobs themselves, with `drain`."""
    monkeypatch.setattr(queue, "wake", lambda: None)


@pytest.fixture(scope="session")
def _small_course(django_db_setup, django_db_blocker):
    """Its rows, to be put back for each test that wants them."""
    dump = settings.DATA_DIR / "small-course.json"
    with django_db_blocker.unblock(), transaction.atomic():
        cast.create()
        drain()
        ours = [app.rpartition(".")[2] for app in settings.INSTALLED_APPS if "courseware" in app]
        call_command("dumpdata", *ours, output=dump, verbosity=0)
        transaction.set_rollback(True)
    yield dump
    engine.grader().close()


@pytest.fixture
def world(_small_course, db):
    """The cast as enrolments, `course`, its `quiz`, `lab` and `exam`, and the lab's `task`."""
    call_command("loaddata", _small_course, verbosity=0)
    people = {e.user.username: e for e in Enrolment.objects.select_related("user", "course")}
    course = people["instructor"].course
    assessments = {each.slug: each for each in Assessment.objects.all()}
    return SimpleNamespace(course=course, task=course.tasks.get(), **people, **assessments)


@pytest.fixture
def as_():
    """`as_(world.student).get(url)`"""

    def signed_in(enrolment):
        client = Client()
        client.force_login(enrolment.user)
        return client

    return signed_in
