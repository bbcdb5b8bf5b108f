import pytest
from django.db import connection

from courseware.accounts.models import User
from courseware.jobs.runner import drain
from courseware.privacy import erasing, stored


@pytest.fixture
def erase(monkeypatch):
    monkeypatch.setattr(stored, "compact", lambda: None)  # not possible inside a test's transaction

    def run(user):
        erasure = erasing.order(user)
        drain()
        erasure.refresh_from_db()
        assert (erasure.job.error, erasure.problem, erasure.files) == ("", "", [])
        assert not User.objects.filter(id=user.id).exists()
        connection.check_constraints()

    return run
