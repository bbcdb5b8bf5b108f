"""The small course, stocked and prepared once by the real jobs in the real sandbox."""

from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client

from courseware.assessments.models import Assessment
from courseware.bank import engine
from courseware.courses.models import Enrolment
from courseware.jobs import queue
from courseware.jobs.runner import drain
from tests.courseware import cast
from tests.courseware.rows import Rows


@pytest.fixture(autouse=True)
def _no_broker(monkeypatch):
    """These tests run jobs themselves, with `drain`."""
    monkeypatch.setattr(queue, "wake", lambda: None)


@pytest.fixture(scope="session")
def _small_course(django_db_setup, django_db_blocker):
    """Its rows, to be put back for each test that wants them."""
    with django_db_blocker.unblock(), transaction.atomic():
        cast.create()
        drain()
        rows = Rows()
        transaction.set_rollback(True)
    yield rows
    engine.grader().close()


@pytest.fixture
def world(_small_course, db):
    """The cast as enrolments, `course`, its `quiz`, `lab` and `exam`, and the lab's `task`."""
    _small_course.put_back()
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
