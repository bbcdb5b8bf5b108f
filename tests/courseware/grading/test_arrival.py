"""A submission is judged by when it arrived, whatever happened while it waited its turn."""

from datetime import timedelta

import pytest
from django.utils import timezone

from courseware.assessments import declaring
from courseware.attempts import ending
from courseware.grading import submitting
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader.authoring.assessment import Assessment
from tests.courseware import doing
from tests.courseware.cast import REFERENCE


@pytest.fixture
def attempt(world):
    items = [{"task": world.task.slug, "points": 10}]
    spec = Assessment(
        slug="practical", title="Practical", purpose="exam", published=True, minutes=1, items=items
    )
    return doing.start(declaring.store(world.course, spec), world.student)


def at(attempt, seconds):
    return attempt.started + timedelta(seconds=seconds)


def arrived(world, attempt, seconds):
    now = at(attempt, seconds)
    desk = submitting.desk(doing.fresh(attempt.assessment), world.task, world.student, now)
    return submitting.submit(desk, "solution.py", REFERENCE, False, now)


def test_it_counts_though_the_hand_in_overtook_it(world, attempt):
    ending.hand_in(attempt.id, at(attempt, 20))
    assert arrived(world, attempt, 19).attempt == attempt
    for seconds in (20, 21):
        with pytest.raises(Refused, match="time is over"):
            arrived(world, attempt, seconds)
    drain()
    assert doing.cell(attempt.assessment, world.student).earned == 10


def test_it_is_taken_though_the_attempt_expired_while_it_waited(world, attempt, time_machine):
    time_machine.move_to(at(attempt, 75))
    ending.expire_overdue(world.student.attempts.all(), timezone.now())
    attempt.refresh_from_db()
    assert attempt.ending == attempt.Ending.EXPIRY
    assert [arrived(world, attempt, seconds).attempt for seconds in (59, 69)] == [attempt] * 2
    with pytest.raises(Refused, match="time is over"):
        arrived(world, attempt, 71)


def test_it_stays_with_its_attempt_though_the_next_has_begun(world, attempt, time_machine):
    doing.set_rules(world, attempt.assessment, attempts=2)
    ending.hand_in(attempt.id, at(attempt, 20))
    time_machine.move_to(at(attempt, 21))
    assert doing.start(attempt.assessment, world.student) != attempt
    assert arrived(world, attempt, 19).attempt == attempt
