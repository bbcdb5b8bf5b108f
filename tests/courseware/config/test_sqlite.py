"""The embedded database's backend, on a file of its own whichever database the site has."""

import sqlite3
import threading

import pytest
from django.db import OperationalError, connections, transaction
from django.db.utils import ConnectionHandler

from courseware.config.settings.backends import EMBEDDED


@pytest.fixture
def embedded(tmp_path, django_db_blocker):
    own = EMBEDDED | {"NAME": tmp_path / "own.sqlite3", "OPTIONS": dict(EMBEDDED["OPTIONS"])}
    connections["embedded"] = connection = ConnectionHandler({"default": own})["default"]
    with django_db_blocker.unblock():
        connection.cursor().execute("CREATE TABLE notes (title)")
        yield connection
        connection.close()
    del connections["embedded"]


@pytest.fixture
def rival(embedded):
    """Another writer, holding the lock."""
    other = sqlite3.connect(embedded.settings_dict["NAME"], check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    yield other
    other.close()


def test_a_transaction_waits_for_the_write_lock_before_it_reads(embedded, rival):
    released = threading.Event()
    threading.Timer(0.2, lambda: (released.set(), rival.rollback())).start()
    with transaction.atomic("embedded"):
        assert released.is_set()
        embedded.cursor().execute("INSERT INTO notes VALUES ('Stored')")
    assert rival.execute("SELECT title FROM notes").fetchall() == [("Stored",)]


def test_it_gives_up_at_its_timeout(embedded, rival):
    embedded.settings_dict["OPTIONS"]["timeout"] = 0.1
    with pytest.raises(OperationalError, match="locked"), transaction.atomic("embedded"):
        pytest.fail("it began without the lock")


def test_a_commit_reaches_the_disk(embedded):
    with embedded.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL
