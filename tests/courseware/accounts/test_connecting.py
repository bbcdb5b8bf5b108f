"""Connecting the university's sign-in to an account in use, and living with no password."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts import codes
from courseware.accounts.models import Identity
from courseware.courses import people
from courseware.invigilation import passes
from tests.courseware import doing
from tests.courseware.accounts.ways import (
    ADDRESS,
    CONNECT,
    COURSES,
    by_university,
    listed,
    way_back,
    who,
    with_password,
)
from tests.courseware.rosters.steps import PHRASE
from tests.journeys.site import PASSWORD

pytestmark = pytest.mark.usefixtures("university")


def test_an_account_in_use_is_connected_with_its_password_once(school):
    codes.set_own_email(school.student.user, ADDRESS)
    client = with_password("student", client=by_university(), next=CONNECT)
    assert not Identity.objects.exists()
    client.post(client.page["Location"])
    assert who(by_university()) == "student"


def test_connecting_and_disconnecting_from_the_account_page_take_the_password(school, as_):
    client = by_university(client=as_(school.student), start="/oidc/link/")
    client.post(CONNECT, {"password": "wrong"})
    assert who(by_university()) == ""
    client.post(CONNECT, {"password": PASSWORD})
    assert who(elsewhere := by_university()) == "student"
    second = by_university(client=as_(school.assistant), start="/oidc/link/")
    assert "connected to another" in second.post(CONNECT, {"password": PASSWORD}).text
    client.post(reverse("oidc_disconnect"), {"password": "wrong"})
    assert who(elsewhere) == "student"
    client.post(reverse("oidc_disconnect"), {"password": PASSWORD})
    assert (who(client), who(elsewhere), who(by_university())) == ("student", "", "")


def test_whoever_was_signed_in_before_is_not_offered_the_next_visitor(school, as_):
    assert who(by_university(client=as_(school.student))) == ""


def test_someone_with_no_password_proves_who_they_are_at_the_university(
    school, university, time_machine
):
    listed(school.instructor)
    client, url = by_university(), reverse("change_password")
    typed, confirm = (
        {"new_password1": PHRASE, "new_password2": PHRASE},
        f"/oidc/confirm/?next={url}",
    )
    assert "somebody else" in by_university("other@example.edu", client, confirm).page.text
    university.claims = {"auth_time": 1}
    assert by_university(ADDRESS, client, confirm).page.status_code == 502
    assert "Confirm that it is you" in client.post(url, typed).text
    assert client.post(reverse("oidc_disconnect")).status_code == 403
    university.claims = {}
    assert by_university(ADDRESS, client, confirm).page["Location"] == url
    time_machine.move_to(timezone.now() + timedelta(minutes=6))
    assert "Confirm that it is you" in client.post(url, typed).text
    by_university(ADDRESS, client, confirm).post(url, typed)
    assert (who(with_password("new", PHRASE)), who(by_university())) == ("new", "new")


def test_an_exams_code_connects_nothing_and_the_owner_can_sign_in_over_it(world):
    user, _ = listed(world.instructor)
    by_university()
    place = world.course.enrolments.get(user=user)
    client = Client()
    client.force_login(world.student.user)
    begun = way_back(client, "invigilator@example.edu", "/oidc/link/")
    code = passes.issue(world.assistant, doing.fresh(world.exam), place, timezone.now())
    client.post("/exam-code/", {"code": code})
    assert client.get(begun).status_code in (400, 403)
    closed = ("/oidc/link/", "/oidc/confirm/", COURSES, CONNECT)
    assert {client.get(url).status_code for url in closed} == {403}
    assert by_university(client=client).get("/account/").status_code == 200


def test_signing_in_again_does_not_lift_an_exams_lockdown(world):
    user, _ = listed(world.instructor)
    by_university().post(reverse("start", args=[world.course.id, "exam"]))
    assert world.exam.attempts.filter(student__user=user).exists()
    client = by_university(start="/oidc/start/?next=/account/")
    assert (who(client), client.get("/account/").status_code) == ("new", 403)


def test_the_administrator_taking_a_password_away_keeps_the_owner_and_setting_one_resets(
    school, administrator
):
    user, _ = listed(school.instructor)
    by_university()
    url = f"/admin/accounts/user/{user.id}/password/"
    off = administrator.post(url, {"usable_password": "false", "unset-password": ""})
    assert (off.status_code, who(by_university())) == (302, "new")
    assert not people.unclaimed(school.course).exists()
    administrator.post(url, {"usable_password": "true", "password1": PHRASE, "password2": PHRASE})
    assert (who(with_password("new", PHRASE)), who(by_university())) == ("new", "")
