import re
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from courseware.courses import people
from courseware.invigilation import conducting
from tests.courseware import doing
from tests.courseware.cast import STARTER
from tests.courseware.invigilation.hall import JSON, begin, of, pulse, save, standing, url


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif "(" not in str(pattern.pattern):
            yield prefix + str(pattern.pattern)


def test_every_page_of_the_site_is_refused_but_signing_in_and_out(world, as_):
    past = doing.sit(world.quiz, world.student, {1: None})
    client = as_(world.student)
    attempt = begin(world, client)
    values = {"course": world.course.id, "attempt_id": past.id, "slug": "quiz"}
    reached = set()
    for route in routes(get_resolver().url_patterns):
        page = re.sub(r"<(?:\w+:)?(\w+)>", lambda m: str(values.get(m[1], 1)), route)
        response = client.get(page)
        if response.status_code < 400 or of(attempt, "attempt") not in response.text:
            reached.add(page)
    ways_in = {"/sign-in/", "/exam-code/", "/oidc/start/", "/oidc/return/"}
    assert reached == {"/", "/healthz", "/sign-out/", *ways_in}
    assert client.get("/")["Location"] == of(attempt, "attempt")


def test_the_lock_covers_other_courses_and_other_browsers(world, as_):
    people.enrol(world.outsider.course, [world.student.user])
    earlier = as_(world.student)
    other = f"/c/{world.outsider.course_id}/"
    assert earlier.get(other).status_code == 200
    doing.start(world.exam, world.student)
    assert earlier.get(other).status_code == 403
    assert as_(world.classmate).get(url(world, "course")).status_code == 200


@pytest.mark.parametrize("how", ["handed in", "expired", "open-book"])
def test_the_notes_open_again(how, world, as_):
    client = as_(world.student)
    attempt, later = begin(world, client), timedelta(minutes=59)
    assert client.get(url(world, "unit", "sums")).status_code == 403
    if how == "handed in":
        client.post(of(attempt, "hand_in"))
    elif how == "open-book":
        conducting.set_conditions(world.instructor, world.exam, timezone.now(), open_book=True)
    else:
        later = timedelta(minutes=61)
    with time_machine.travel(attempt.started + later):
        assert client.get(url(world, "unit", "sums")).status_code == 200


def test_an_instructor_who_tries_the_exam_is_not_locked_out(world, as_):
    client = as_(world.instructor)
    begin(world, client)
    assert client.get(url(world, "teach:invigilate", "exam")).status_code == 200


def test_the_exams_own_task_is_open_and_the_same_task_as_homework_is_not(world, as_):
    world.exam.items.create(task=world.task, points=5)
    homework = doing.submit(world.lab, world.student, STARTER)
    client = as_(world.student)
    begin(world, client)
    own = doing.submit(world.exam, world.student, STARTER)
    pages = [("task", "exam", "line"), ("submission_file", own.id)]
    pages += [("task", "lab", "line"), ("submission_file", homework.id), ("submission", 10**30)]
    assert [client.get(url(world, *page)).status_code for page in pages] == [200] * 2 + [403] * 3


def test_a_homework_save_during_the_exam_is_refused_in_a_way_that_the_browser_keeps(world, as_):
    homework, client = doing.start(world.quiz, world.student), as_(world.student)
    exam = begin(world, client)
    refused = save(client, homework, "0.667")
    assert (refused.status_code, standing(homework)) == (404, [])
    assert "Sums exam" in refused.json()["error"]
    doing.hand_in(exam)
    assert save(client, homework, "0.667").json()["outcome"] == "saved"


def test_a_save_after_the_end_is_still_stored(world, as_):
    client = as_(world.student)
    attempt = begin(world, client)
    with time_machine.travel(attempt.started + timedelta(minutes=70)):
        assert save(client, attempt, "0.667").json()["outcome"] == "late"


def _guards_queries(request):
    with CaptureQueriesContext(connection) as made:
        assert request().status_code == 200
    mine = ("invigilation_", 'UPDATE "django_session')
    return sum(any(word in query["sql"] for word in mine) for query in made)


def test_the_guard_costs_the_busiest_pages_no_query_and_any_other_one(world, as_):
    client, idle = as_(world.student), as_(world.classmate)
    attempt = begin(world, client)
    requests = [
        lambda: save(client, attempt, "0.667"),
        lambda: client.get(of(attempt, "question", 1)),
        lambda: client.get(of(attempt, "paper"), **JSON),
        lambda: pulse(client, attempt),
        lambda: client.get(of(attempt, "summary")),
        lambda: idle.get(url(world, "course")),
    ]
    assert list(map(_guards_queries, requests)) == [0, 0, 0, 1, 1, 1]


def test_pulses_keep_saves_free_of_queries_and_seldom_write(world, as_):
    client = as_(world.student)
    attempt, writes = begin(world, client), 0
    for second in range(20, 601, 20):
        with time_machine.travel(attempt.started + timedelta(seconds=second)):
            writes += _guards_queries(lambda: pulse(client, attempt)) - 1
            assert _guards_queries(lambda: save(client, attempt, "1")) == 0
    assert writes == 3  # at 160, 320 and 480 seconds
