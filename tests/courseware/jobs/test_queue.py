import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from courseware.jobs import runner
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import LeaseLost, claim, enqueue, enqueue_once
from courseware.jobs.registry import HANDLERS, Handler

pytestmark = pytest.mark.django_db


@pytest.fixture
def handle(monkeypatch):
    runner.drain()  # finds the real handlers first
    return lambda run, give_up=None: monkeypatch.setitem(HANDLERS, "test", Handler(run, give_up))


def order():
    return [lease.job.subject for lease in iter(claim, None)]


def test_exams_go_before_homework_and_homework_before_regrades():
    for subject, priority in enumerate([Priority.BULK, Priority.HOMEWORK, Priority.EXAM]):
        enqueue("test", subject, priority)
    assert order() == [2, 1, 0]


def test_one_students_many_jobs_do_not_hold_up_the_others():
    for subject, owner in [(10, 1), (11, 1), (12, 1), (20, 2), (21, 2), (30, 3)]:
        enqueue("test", subject, Priority.HOMEWORK, owner)
    assert order() == [10, 20, 30, 11, 21, 12]


def test_a_student_who_was_just_served_goes_behind_one_who_was_not():
    enqueue("test", 10, Priority.HOMEWORK, owner=1)
    with claim().finishing():
        pass
    enqueue("test", 11, Priority.HOMEWORK, owner=1)
    enqueue("test", 20, Priority.HOMEWORK, owner=2)
    assert order() == [20, 11]


def test_a_lapsed_lease_passes_on_and_its_old_holder_can_write_nothing(time_machine, settings):
    enqueue("test", 1, Priority.HOMEWORK)
    frozen = claim()
    assert claim() is None
    time_machine.move_to(timezone.now() + settings.JOB_LEASE + timedelta(seconds=1))
    taken_over = claim()
    with pytest.raises(LeaseLost), frozen.finishing():
        pytest.fail("the old holder wrote its result")
    with taken_over.finishing():
        pass
    assert Job.objects.get().state == Job.State.DONE


def test_a_renewed_lease_does_not_lapse(time_machine, settings):
    enqueue("test", 1, Priority.HOMEWORK)
    lease = claim()
    for _ in range(3):
        time_machine.move_to(timezone.now() + settings.JOB_LEASE * 0.8)
        lease.renew()
        assert claim() is None


def test_a_job_that_keeps_failing_is_given_up_after_a_few_tries(handle, time_machine):
    given_up = []
    handle(lambda lease: 1 / 0, lambda job: given_up.append(job.error))
    enqueue("test", 1, Priority.HOMEWORK)
    for _ in range(runner.MAX_TRIES + 2):
        runner.drain()
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
    assert given_up == ["ZeroDivisionError: division by zero"]
    assert Job.objects.values_list("state", "tries").get() == ("failed", runner.MAX_TRIES)


def test_a_job_that_keeps_killing_its_worker_is_not_run_for_ever(handle, time_machine):
    given_up = []
    handle(lambda lease: pytest.fail("it ran again"), given_up.append)
    enqueue("test", 1, Priority.HOMEWORK)
    for _ in range(runner.MAX_TRIES):
        assert claim()
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
    runner.drain()
    assert len(given_up) == 1


@pytest.mark.django_db(transaction=True)
def test_chores_go_on_during_a_long_job_and_after_one_of_them_fails(handle, monkeypatch):
    running, chored, stop, saw = threading.Event(), threading.Event(), threading.Event(), []

    def long_job(lease):
        running.set()
        saw.append(chored.wait(10))
        stop.set()
        with lease.finishing():
            pass

    monkeypatch.setattr(
        runner, "CHORES", [lambda: 1 / 0, lambda: running.is_set() and chored.set()]
    )
    monkeypatch.setattr(runner, "WARM_UPS", [])
    monkeypatch.setattr(runner, "SWEEP_SECONDS", 0.05)
    handle(long_job)
    enqueue("test", 1, Priority.BULK)
    give_up = threading.Timer(20, stop.set)
    give_up.start()
    runner.sweep(stop)
    give_up.cancel()
    assert saw == [True]


def test_the_same_work_is_not_queued_twice():
    enqueue_once("test", [1, 2], Priority.BULK)
    enqueue_once("test", [2, 3], Priority.BULK)
    assert order() == [1, 2, 3]


@pytest.mark.django_db(transaction=True)
def test_parallel_workers_never_claim_the_same_job():
    enqueue_once("test", list(range(60)), Priority.BULK)
    claimed = []

    def work():
        claimed.extend(order())
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(claimed) == list(range(60))
