"""Saves and hand-ins are judged by when they arrived, whatever happened while they waited."""

from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone

from courseware.arrival import ARRIVED
from courseware.attempts import ending, saving, work
from courseware.invigilation.conducting import set_conditions
from tests.courseware import doing
from tests.courseware.api.calling import Caller
from tests.courseware.invigilation import hall

RIGHT = "2/3"  # to question 2, which has one of the exam's ten points


def at(attempt, seconds):
    """Counting from its deadline."""
    return attempt.deadline + timedelta(seconds=seconds)


def arrived(attempt, seconds):
    return {ARRIVED: at(attempt, seconds)}


@pytest.fixture
def expire(time_machine):
    def by_a_worker(attempt):
        time_machine.move_to(at(attempt, 30))
        work.expire()
        attempt.refresh_from_db()
        assert (attempt.ending, attempt.share) == ("expiry", 0)

    return by_a_worker


def test_a_save_that_arrived_in_time_counts_after_the_expiry(world, as_, expire):
    attempt = hall.begin(world, client := as_(world.student))
    expire(attempt)
    empty = attempt.receipt
    assert hall.save(client, attempt, RIGHT, **arrived(attempt, 9)).json()["outcome"] == "saved"
    assert hall.save(client, attempt, "5", **arrived(attempt, 11)).json()["outcome"] == "late"
    assert doing.cell(world.exam, world.student).earned == 1
    attempt.refresh_from_db()
    assert (attempt.ending, attempt.handed_in) == ("expiry", attempt.deadline)
    assert attempt.worked_until == at(attempt, 9)
    assert attempt.receipt != empty
    assert attempt.receipt in hall.events(attempt)[-1]

    client.post(hall.of(attempt, "hand_in"), **arrived(attempt, 12))
    assert world.exam.attempts.get().ending == "expiry"
    client.post(hall.of(attempt, "hand_in"), **arrived(attempt, -1))
    attempt.refresh_from_db()
    assert (attempt.ending, attempt.handed_in) == ("student", at(attempt, -1))


def test_the_api_judges_by_arrival_too(world, time_machine):
    attempt, caller = doing.start(world.exam, world.student), Caller(world.student)
    time_machine.move_to(at(attempt, 30))
    path, body = f"attempts/{attempt.id}", {"answer": doing.typed(attempt, 2, RIGHT)}
    assert caller.put(f"{path}/answers/2", body, **arrived(attempt, 11)).status_code == 409
    assert caller.put(f"{path}/answers/2", body, **arrived(attempt, -2)).status_code == 200
    caller.post(f"{path}/hand-in", **arrived(attempt, -1))
    attempt.refresh_from_db()
    assert (attempt.ending, attempt.handed_in) == ("student", at(attempt, -1))
    assert attempt.share == Fraction(1, 10)


@pytest.mark.parametrize("ended", [-60, 2], ids=["early", "within the grace"])
def test_nothing_counts_that_arrived_once_a_hand_in_could_have_shown_the_keys(world, ended):
    attempt = doing.start(world.exam, world.student)
    ending.hand_in(attempt.id, at(attempt, ended))
    save = saving.Save(doing.key(attempt, 2), 0)
    sent = (at(attempt, ended + seconds) for seconds in (1, 0, -1))
    outcomes = [saving.save_answer(attempt.id, 2, save, moment).outcome for moment in sent]
    assert outcomes == ["late", "late", "saved"]
    assert world.exam.attempts.get().share == Fraction(1, 10)


def test_a_save_that_waited_is_still_held_to_the_exams_conditions(world, as_, expire):
    set_conditions(world.instructor, world.exam, timezone.now(), approve_devices=True)
    attempt = hall.begin(world, as_(world.student))
    unapproved, caller = as_(world.student), Caller(world.student)
    expire(attempt)
    when, body = arrived(attempt, -1), {"answer": doing.typed(attempt, 2, RIGHT)}
    assert hall.save(unapproved, attempt, RIGHT, **when).status_code == 403
    assert caller.put(f"attempts/{attempt.id}/answers/2", body, **when).status_code == 403
    assert hall.standing(attempt) == []
