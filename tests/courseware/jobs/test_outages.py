"""An outage uses none of a job's tries, and gives a request a 503."""

import errno
import shutil
import threading
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import psycopg
import pytest
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections, transaction
from django.utils import timezone

from courseware import files
from courseware.config.settings import addresses
from courseware.config.settings.backends import EMBEDDED
from courseware.jobs import outages, runner
from courseware.jobs.models import Job, Priority
from courseware.jobs.outages import Outage
from courseware.jobs.queue import claim, enqueue, enqueue_once
from courseware.jobs.registry import HANDLERS, Handler
from grader.sandbox import SandboxFailure
from tests.servers import ON_CLUSTER, PostgreSQL

pytestmark = pytest.mark.django_db

FULL = OSError(errno.ENOSPC, "No space left on device")
AWAY = files.StoreDown("The file store did not answer.")


def raising(error):
    def fail(*_):
        raise error

    return fail


def finish(lease):
    with lease.finishing():
        pass


@pytest.fixture
def sweep_with(monkeypatch, time_machine):
    def sweep(run, times=1):
        monkeypatch.setitem(HANDLERS, "test", Handler(run, None))
        for _ in range(times):
            runner.drain()
            time_machine.move_to(timezone.now() + timedelta(minutes=1))
        return Job.objects.values_list("state", "tries", "lease").get()

    return sweep


@pytest.mark.parametrize("error", [FULL, AWAY])
def test_a_job_outlasts_an_outage_however_often_it_meets_it(sweep_with, error):
    enqueue("test", 1, Priority.HOMEWORK)
    assert sweep_with(raising(error), times=10) == ("waiting", 0, 10)
    assert sweep_with(finish) == ("done", 1, 11)


def test_a_failure_while_the_sandbox_has_no_scratch_space_uses_no_try(sweep_with, monkeypatch):
    enqueue("test", 1, Priority.HOMEWORK)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    assert sweep_with(raising(SandboxFailure()), times=6) == ("waiting", 0, 6)
    assert sweep_with(raising(KeyError()), times=6) == ("failed", 4, 10)


def test_a_missing_file_is_no_outage(sweep_with):
    enqueue("test", 1, Priority.HOMEWORK)
    assert sweep_with(lambda _: files.get("0" * 64), times=6) == ("failed", 4, 4)


def test_a_try_given_back_late_leaves_the_new_holder_its_lease(time_machine):
    enqueue("test", 1, Priority.HOMEWORK)
    cut_off = claim()
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    holder = claim()
    cut_off.excuse()
    finish(holder)
    assert Job.objects.values_list("state", "tries").get() == ("done", 1)


def test_a_lapse_that_its_worker_survives_uses_no_try_unless_it_always_happens(sweep_with):
    def stall(lease):
        Job.objects.update(lease=lease.job.lease + 1)  # as when another has taken over
        finish(lease)

    enqueue("test", 1, Priority.HOMEWORK)
    assert sweep_with(stall, times=5) == ("running", 0, 10)
    assert sweep_with(stall, times=5)[0] == "failed"


def open_with(description):
    handler = type(connections)({DEFAULT_DB_ALIAS: description})
    return closing(handler[DEFAULT_DB_ALIAS])


def outage_of(database, *statements):
    with pytest.raises(Error) as raised, database.cursor() as cursor:  # noqa: PT012
        for statement in statements:
            cursor.execute(statement)
    return outages.behind(raised.value)


def test_sqlite_out_of_room_is_an_outage_and_a_wrong_query_is_not(tmp_path):
    with open_with(EMBEDDED | {"NAME": tmp_path / "small"}) as database:
        assert outage_of(database, "SELECT * FROM nowhere") is None
        filling = ["PRAGMA max_page_count = 3", "CREATE TABLE t AS SELECT zeroblob(99999)"]
        assert outage_of(database, *filling) is Outage.DISK


def test_a_kept_connection_is_checked_without_a_query_and_replaced_after_an_error_or_a_restart():
    def request():
        database.close_if_unusable_or_obsolete()
        with database.cursor() as cursor:
            cursor.execute("SELECT 1")
            return cursor.fetchone()

    with (
        PostgreSQL(durable=False) as server,
        open_with(addresses.postgresql(server.url)) as database,
    ):
        assert outage_of(database, "SELECT * FROM nowhere") is None
        request()
        with (server.folder / "trace").open("w") as trace:
            database.connection.pgconn.trace(trace.fileno())
            request()
            database.connection.pgconn.untrace()
        assert (server.folder / "trace").read_text().count("ReadyForQuery") == 1

        def by_a_kept_plan():
            database.close_if_unusable_or_obsolete()
            with database.planning_once() as cursor:
                return cursor.execute("SELECT a FROM changing").fetchall()

        database.cursor().execute("CREATE TABLE changing AS SELECT 7 AS a")
        assert [by_a_kept_plan() for _ in range(3)] == [[(7,)]] * 3
        with psycopg.connect(server.url) as administrator:
            administrator.execute("ALTER TABLE changing ALTER a TYPE bigint")
        with pytest.raises(Error, match="cached plan"):
            by_a_kept_plan()
        assert by_a_kept_plan() == [(7,)]

        server.stop()
        server.start()
        assert request() == (1,)
        server.stop()
        assert outage_of(database, "SELECT 1") is Outage.DATABASE


@pytest.mark.parametrize(
    ("error", "cause"), [(FULL, "disk is full"), (AWAY, "file store is not answering")]
)
def test_a_submission_that_cannot_be_stored_gets_a_503_and_costs_nothing(
    world, as_, monkeypatch, error, cause
):
    monkeypatch.setattr(files, "put", raising(error))
    client = as_(world.student)
    client.raise_request_exception = False
    url = f"/c/{world.course.id}/a/lab/tasks/line/submit/"
    for accept in ("text/html", "application/json"):
        reply = client.post(url, {"code": "model = 1"}, headers={"Accept": accept})
        assert (reply.status_code, reply["Retry-After"]) == (503, "2")
        assert reply["Content-Type"].startswith(accept)
        assert cause in reply.text
        assert "Everything shown as saved or submitted is kept" in reply.text
    assert not world.student.submissions.exists()


def claim_elsewhere():
    """What another worker claims. It fails if that worker has to wait."""
    found = []
    other = threading.Thread(target=lambda: (found.append(claim()), connection.close()))
    other.start()
    other.join(20)
    (lease,) = found
    return lease and lease.job.subject


if ON_CLUSTER:  # SQLite has one writer, so nothing can pass another

    @pytest.mark.django_db(transaction=True)
    def test_a_claim_passes_one_that_is_under_way_without_waiting_for_it():
        for subject, owner in [(1, 1), (2, 2), (3, 2)]:
            enqueue("test", subject, Priority.HOMEWORK, owner)
        with transaction.atomic():
            Job.objects.select_for_update().get(subject=3)
            assert (claim().job.subject, claim_elsewhere(), claim_elsewhere()) == (1, 2, None)

    @pytest.mark.django_db(transaction=True)
    def test_a_waiting_job_that_a_change_relies_on_does_not_start_before_the_change_commits():
        enqueue_once("test", [1], Priority.BULK)
        with transaction.atomic():
            enqueue_once("test", [1], Priority.BULK)
            assert claim_elsewhere() is None
        assert (claim_elsewhere(), Job.objects.count()) == (1, 1)
