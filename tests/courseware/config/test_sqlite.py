import sqlite3
import threading

import pytest
from django.db import OperationalError, connection, transaction

from courseware.courses.models import Course

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def rival():
    """Another writer, holding the lock."""
    other = sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    yield other
    other.close()


def test_a_transaction_waits_for_the_write_lock_before_it_reads(rival):
    released = threading.Event()
    threading.Timer(0.2, lambda: (released.set(), rival.rollback())).start()
    with transaction.atomic():
        assert released.is_set()
        Course.objects.create(title="Stored")
    assert rival.execute("SELECT title FROM courses_course").fetchall() == [("Stored",)]


def test_it_gives_up_at_its_timeout(rival, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.1)
    with pytest.raises(OperationalError, match="locked"), transaction.atomic():
        pytest.fail("it began without the lock")
    connection.close()


def test_a_commit_reaches_the_disk():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL
