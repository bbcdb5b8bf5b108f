from types import SimpleNamespace

import pytest
from django.test import Client

from courseware.accounts.provider import provider
from courseware.courses import people
from courseware.courses.models import Role
from tests.courseware import cast
from tests.university import CLIENT, SECRET, University


@pytest.fixture
def school(db):
    """The cast without the course's content, which signing in has no use for."""
    ours = people.create_course(cast.account("instructor", can_teach=True), "Our course")
    return SimpleNamespace(
        course=ours.course,
        instructor=ours,
        assistant=cast.enrol(ours.course, "assistant", Role.ASSISTANT),
        student=cast.enrol(ours.course, "student"),
        outsider=people.create_course(cast.account("outsider", can_teach=True), "Another course"),
    )


@pytest.fixture
def administrator(db):
    client = Client()
    client.user = cast.account("administrator", is_staff=True, is_superuser=True)
    client.force_login(client.user)
    return client


@pytest.fixture
def university(settings):
    with University() as running:
        settings.OIDC_ISSUER, settings.OIDC_TIMEOUT = running.url, 30
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT, SECRET
        settings.PUBLIC_URL = "https://heldout.example.edu"
        provider.cache_clear()
        yield running
    provider.cache_clear()
