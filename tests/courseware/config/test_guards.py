import io
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from courseware.config.admin_site import LISTED, site
from tests.courseware import cast, doing
from tests.journeys.site import PASSWORD


@pytest.fixture
def administrator(world):
    client = Client()
    client.force_login(cast.account("administrator", is_staff=True, is_superuser=True))
    return client


def sign_in(username, password):
    return Client().post("/sign-in/", {"username": username, "password": password})


def test_the_migrations_match_the_models(db):
    said = io.StringIO()
    call_command("makemigrations", dry_run=True, stdout=said)
    assert said.getvalue() == "No changes detected\n"


def test_the_admin_offers_no_model_that_holds_answers_marks_keys_or_data():
    assert {model.__name__ for model in site._registry} == {
        "User", "Enrolment", "Course", "Assessment", "AuditEntry", "Job",
    }  # fmt: skip


def test_the_admin_can_change_or_delete_nothing_of_a_course_and_shows_no_secret(
    world, administrator
):
    doing.set_rules(world, world.quiz, access_code="only-in-the-room")
    for model in LISTED:
        base = f"/admin/{model._meta.app_label}/{model._meta.model_name}"
        row = f"{base}/{model.objects.order_by('id').last().id}"
        for url in (f"{base}/add/", f"{row}/change/", f"{row}/delete/"):
            assert administrator.post(url, {"post": "yes"}).status_code == 403
        for url in (f"{base}/", f"{row}/change/"):
            page = administrator.get(url)
            assert page.status_code == 200
            assert world.outsider.course.secret not in page.text
            assert "only-in-the-room" not in page.text
    gone = administrator.post(
        f"/admin/accounts/user/{world.student.user_id}/delete/", {"post": "yes"}
    )
    assert gone.status_code == 403


def test_the_administrator_makes_an_instructor_and_gives_them_a_course(world, administrator):
    typed = {"username": "Second", "password1": PASSWORD, "password2": PASSWORD, "can_teach": "on"}
    assert administrator.post("/admin/accounts/user/add/", typed).status_code == 302
    user = apps.get_model("accounts.User").objects.get(username="second", can_teach=True)
    typed = {"course": world.course.id, "user": user.id, "role": "instructor"}
    assert administrator.post("/admin/courses/enrolment/add/", typed).status_code == 302
    assert user.enrolments.get().is_instructor


def test_guessing_is_slowed_for_that_account_alone_and_not_for_long(world, time_machine):
    for _ in range(10):
        assert "don&#x27;t match" in sign_in("student", "wrong").text
    assert "Wait a minute" in sign_in("student", PASSWORD).text
    assert sign_in("classmate", PASSWORD).status_code == 302
    time_machine.move_to(timezone.now() + timedelta(seconds=61))
    assert sign_in("Student", PASSWORD).status_code == 302


def test_pages_are_private_and_may_load_nothing_from_elsewhere(world, as_):
    headers = as_(world.student).get("/").headers
    assert headers["Cache-Control"] == "no-store"
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_a_large_body_is_refused_before_it_is_read(world, as_):
    reply = as_(world.student).post("/sign-out/", CONTENT_LENGTH=str(26 * 1024**2))
    assert reply.status_code == 413
    assert "25 MB" in reply.text


def test_a_body_sent_in_chunks_is_refused_and_not_taken_for_an_empty_one(db, client):
    reply = client.post("/sign-in/", CONTENT_LENGTH="", HTTP_TRANSFER_ENCODING="chunked")
    assert reply.status_code == 411
    assert "Content-Length" in reply.text


def test_the_rate_limit_stops_one_account_and_not_its_neighbour(world, as_, settings):
    settings.REQUESTS_A_MINUTE = 3
    client = as_(world.student)
    assert 429 in [client.get("/healthz").status_code for _ in range(8)]
    client.force_login(world.classmate.user)
    assert client.get("/healthz").status_code == 200
