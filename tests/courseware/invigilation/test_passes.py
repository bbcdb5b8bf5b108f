from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from courseware.invigilation import conducting, passes
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.invigilation.hall import begin, of, pulse, save, url
from tests.journeys.site import PASSWORD


def issue(world):
    return passes.issue(world.assistant, doing.fresh(world.exam), world.student, timezone.now())


def typed_in(code):
    client = Client()
    client.post("/exam-code/", {"code": code.lower().replace("-", " ")})
    return client


def signed_in(client):
    return "_auth_user_id" in client.session


def test_a_code_reaches_its_exam_and_nothing_else_even_if_that_is_open_book(world):
    conducting.set_conditions(world.instructor, world.exam, timezone.now(), open_book=True)
    client = typed_in(issue(world))
    others = ["/account/", "/code/", url(world, "marks"), url(world, "assessment", "quiz")]
    assert client.get(url(world, "assessment", "exam")).status_code == 200
    assert {client.get(page).status_code for page in others} == {403}
    attempt = begin(world, client)
    assert save(client, attempt, "1").json()["outcome"] == "saved"
    assert {client.post(page).status_code for page in others} == {403}


def test_the_session_ends_with_the_exam_and_shows_the_receipt(world):
    client = typed_in(issue(world))
    attempt = begin(world, client)
    page = client.post(of(attempt, "hand_in"), follow=True)
    attempt.refresh_from_db()
    assert attempt.receipt in page.text
    assert not signed_in(client)


def test_after_expiry_it_delivers_late_saves_and_no_more(world):
    client = typed_in(issue(world))
    attempt = begin(world, client)
    with time_machine.travel(attempt.started + timedelta(minutes=70)):
        assert pulse(client, attempt).json()["over"]
        assert save(client, attempt, "1").json()["outcome"] == "late"
        assert "Time ran out" in client.get("/account/").text
        assert not signed_in(client)


def test_it_ends_when_the_exam_is_sat_from_another_browser(world):
    client = typed_in(issue(world))
    doing.sit(world.exam, world.student, {})
    client.get(url(world, "assessment", "exam"))
    assert not signed_in(client)


def test_a_code_works_once_and_for_half_an_hour(world):
    code = issue(world)
    with time_machine.travel(timezone.now() + timedelta(minutes=31)):
        assert not signed_in(typed_in(code))
    assert [signed_in(typed_in(code)) for _ in range(2)] == [True, False]


def test_a_new_code_ends_the_session_of_the_last(world):
    client = typed_in(issue(world))
    attempt = begin(world, client)
    issue(world)
    assert (pulse(client, attempt).status_code, signed_in(client)) == (401, False)


def test_a_code_stands_for_the_invigilators_approval_of_the_device(world, as_):
    conducting.set_conditions(world.instructor, world.exam, timezone.now(), approve_devices=True)
    attempt = begin(world, as_(world.student))
    assert save(typed_in(issue(world)), attempt, "1").status_code == 200


def test_only_the_password_lifts_the_confinement(world):
    client = typed_in(issue(world))
    client.post("/sign-in/", {"username": "student", "password": "wrong"})
    assert client.get("/account/").status_code == 403
    client.post("/sign-in/", {"username": "student", "password": PASSWORD})
    assert client.get("/account/").status_code == 200


def test_there_is_no_code_for_a_student_who_has_finished(world):
    doing.sit(world.exam, world.student, {})
    with pytest.raises(Refused, match="used all"):
        issue(world)
