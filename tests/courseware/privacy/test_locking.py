"""Erasing beside other writers: what is searched beforehand, and emptying SQLite's log."""

import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.utils import ConnectionHandler
from django.utils import timezone

from courseware.courses.models import AuditEntry
from courseware.jobs.models import Job, Priority
from courseware.privacy import erasing, stored
from tests.servers import eventually


def test_old_mentions_go_and_so_do_those_written_after_the_search(world, erase, monkeypatch):
    user, search = world.student.user, erasing._search
    user.email = "leaver@example.org"
    user.save()

    def mention(at):
        AuditEntry.objects.create(course=world.course, what=f"Met {user.email}", why="Ill", at=at)
        ended = {"state": "failed", "finished": at, "error": f"Refused: {user.email} has left"}
        Job.objects.create(kind="old", subject=0, priority=Priority.BULK, **ended)

    def then_mention(user):
        found = search(user)
        mention(timezone.now())
        return found

    mention(timezone.now() - timedelta(days=1))
    monkeypatch.setattr(erasing, "_search", then_mention)
    erase(user)
    entries = AuditEntry.objects.filter(what__startswith="Met").values_list("what", "why")
    assert list(entries) == [("Met [erased]", "")] * 2
    assert [job.error for job in Job.objects.filter(kind="old")] == ["Refused: [erased]"] * 2


def test_the_log_is_emptied_though_another_process_is_copying_it_back(db, tmp_path, monkeypatch):
    path = tmp_path / "site.sqlite3"
    handler = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    ours = DatabaseWrapper(handler.settings["default"], "scratch")
    reader, copier = (
        sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        for _ in range(2)
    )
    reader.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (a); INSERT INTO t VALUES (1)")
    copying = threading.Thread(target=copier.execute, args=["PRAGMA wal_checkpoint(FULL)"])

    def start_copying_after_the_vacuum(execute, sql, *more):
        if sql != "VACUUM":
            return execute(sql, *more)
        reader.execute("BEGIN").execute("SELECT * FROM t").fetchall()  # the copier waits for it
        execute(sql, *more)
        copying.start()
        with closing(sqlite3.connect(path, timeout=0)) as probe:
            eventually(lambda: not writable(probe))
        return None

    monkeypatch.setattr(stored, "connection", ours)
    monkeypatch.setattr(stored, "sleep", lambda _: reader.rollback())
    with closing(ours), closing(copier), closing(reader):
        with ours.execute_wrapper(start_copying_after_the_vacuum):
            stored.compact()
        copying.join()
        assert path.with_name("site.sqlite3-wal").stat().st_size == 0


def writable(database):
    try:
        database.executescript("BEGIN IMMEDIATE; ROLLBACK")
    except sqlite3.OperationalError:
        return False
    return True
