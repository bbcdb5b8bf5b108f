from datetime import timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from courseware.attempts.models import Answer
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import claim
from courseware.operations import queueing, totals, traffic, waits, work, workers
from courseware.operations.models import WorkerSlot
from tests.courseware import cast, doing
from tests.courseware.marking.scenes import url, words
from tests.servers import free_port

TOKEN = "a-token-for-these-tests"


@pytest.fixture(autouse=True)
def _no_flushing_thread(monkeypatch):
    monkeypatch.setattr(traffic.Counts, "keep_flushing", lambda self: None)


@pytest.fixture
def status(db, as_):
    client = as_(SimpleNamespace(user=cast.account("administrator", is_superuser=True)))
    return lambda: client.get(reverse("status"))


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def slot(name="one:1", **more):
    fields = {"host": name[:3], "worker": 9, "version": "1", "seen": ago(0), "sandbox": "ok"}
    WorkerSlot.objects.create(name=name, **fields | more)


def job(**more):
    fields = {"kind": "grade", "subject": 0, "priority": Priority.HOMEWORK}
    return Job.objects.create(**fields | more)


def waited(*seconds):
    started = ago(100)
    for each in seconds:
        created = started - timedelta(seconds=each)
        job(state="done", created=created, started=started, finished=started)


def samples(client):
    text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    found = (each for family in text_string_to_metric_families(text) for each in family.samples)
    return {(s.name, *(s.labels[key] for key in sorted(s.labels))): s.value for s in found}


@pytest.mark.parametrize(
    ("scene", "verdict"),
    [
        (slot, "All is well"),
        (lambda: slot(seen=ago(60)), "No worker is running"),
        (lambda: slot(sandbox="broken"), "The sandbox does not work on one"),
        (lambda: slot(broker_problem="Refused"), "The broker is not answering"),
        (lambda: (slot(), slot("two:1", version="2")), "Workers run different versions"),
        (lambda: (slot(), job(created=ago(90))), "Grading is falling behind"),
        (lambda: (slot(), job(created=ago(90), free_at=ago(-9))), "Grading is falling behind"),
        (lambda: (slot(), job(created=ago(900), priority=Priority.BULK)), "All is well"),
        (lambda: (slot(), job(state="failed", finished=ago(5))), "1 job failed in the last hour"),
    ],
)
def test_the_verdict_names_what_is_wrong(status, scene, verdict):
    scene()
    assert [finding.title for finding in status().context["findings"]] == [verdict]


def test_the_page_shows_waits_what_runs_and_failures_without_values(status):
    waited(*range(1, 21))
    running, _ = job(), job()
    claim()
    work.beat.__wrapped__()
    job(state="failed", finished=ago(5), error="ValueError: could not read 'an answer'")
    job(state="failed", finished=ago(5), error="OSError: [Errno 28] No space left on device")
    page = words(status())
    assert "Median wait 10 s 95% within 19 s" in page
    assert f"1 slot: grade (job {running.id}," in page
    assert "Free some space" in page
    assert "an answer" not in page


def test_a_long_queue_is_counted_whole_and_many_waits_are_sampled(db, monkeypatch):
    monkeypatch.setattr(queueing, "READ", 3)
    monkeypatch.setattr(waits, "SAMPLE", 4)
    for priority in [Priority.BULK] * 4 + [Priority.EXAM]:
        job(priority=priority)
    waited(*range(12))
    queue = queueing.read(timezone.now())
    assert (queue.waiting, [line.waiting for line in queue.lines]) == (5, [1, 2])
    count, sample = waits.of_last_hour(Job.objects.all(), timezone.now())
    assert (count, len(sample)) == (12, 4)


def test_a_slot_writes_once_in_a_beat_and_a_replaced_worker_is_not_listed(db):
    work.beat()
    with CaptureQueriesContext(connection) as queries:
        work.beat()
    assert len(queries) == 0
    WorkerSlot.objects.all().delete()
    slot("one:1", worker=1, seen=ago(90)), slot("one:2"), slot("one:3")
    assert [(each.pid, each.slots) for each in workers.known(timezone.now())] == [(9, 2)]


def test_a_broker_that_is_down_is_reported_without_its_password(settings):
    settings.REDIS_URL = f"redis://:a-long-password@127.0.0.1:{free_port()}/0"
    assert "refused" in work.broker_problem()
    assert "a-long-password" not in work.broker_problem()


def test_a_broker_on_a_socket_is_checked_too(settings, tmp_path):
    settings.REDIS_URL = f"redis+socket://{tmp_path}/s?virtual_host=1"
    assert "Error" in work.broker_problem()


def test_staff_see_their_own_courses_queue_alone(world, as_):
    slot()
    with time_machine.travel(ago(300)):
        doing.submit(world.lab, world.student, cast.STARTER, grade=False)
    ours = words(as_(world.assistant).get(url(world, "course_status")))
    theirs = as_(world.outsider).get(reverse("course_status", args=[world.outsider.course_id]))
    assert "falling behind" in ours
    assert "Not yet graded 1 Longest: 5 min" in ours
    assert "keeping up" in words(theirs)
    assert "Not yet graded 0" in words(theirs)


def test_metrics_are_closed_without_the_token(db, settings):
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for sent in ("", "Bearer wrong", "Bearer é", TOKEN):
        assert Client().get("/metrics", headers={"Authorization": sent}).status_code == 401


def test_prometheus_reads_the_figures(world, settings):
    settings.METRICS_TOKEN = TOKEN
    doing.submit(world.lab, world.student, cast.REFERENCE)
    doing.answer(doing.start(world.exam, world.student), 1)
    slot(), job(priority=Priority.EXAM)
    for place, seconds in ((0, 0.005), (3, 0.07)):  # as two web processes would
        counts = traffic.Counts()
        counts.add(("home", 200, place), 1, seconds)
        counts.flush()
    expected = {
        ("heldout_queue_jobs", "grade", "exam", "waiting"): 1,
        ("heldout_workers",): 1,
        ("heldout_broker_up",): 1,
        ("heldout_results_total", "scored"): 1,
        ("heldout_answers_total", "saved"): 1,
        ("heldout_attempts_under_way", "true"): 1,
        ("heldout_requests_total", "200", "home"): 2,
        ("heldout_request_seconds_bucket", "0.05", "home"): 1,
        ("heldout_request_seconds_bucket", "0.1", "home"): 2,
        ("heldout_request_seconds_sum", "home"): pytest.approx(0.075),
    }
    found = samples(Client())
    assert {key: found[key] for key in expected} == expected


def test_a_total_counts_each_row_once_and_never_falls(world):
    attempt = doing.start(world.quiz, world.student)

    def total(minutes):
        return totals.counted("answers", Answer.objects.all(), "outcome", ago(-60 * minutes))

    for number in range(1, 4):
        doing.answer(attempt, 2, str(number))
        assert total(2 * number) == {"saved": number}
    total(8)
    Answer.objects.all().delete()
    assert total(10) == {"saved": 3}
