"""Making, using and ending personal tokens."""

import re
from datetime import timedelta

import pyotp
import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from courseware.accounts import codes, two_factor
from courseware.accounts.models import NO_PASSWORD
from courseware.api import tokens
from courseware.api.models import Token
from courseware.refusal import Refused
from tests.courseware.api.calling import Caller, cause
from tests.journeys.site import PASSWORD

COURSES = "/api/v1/courses"
SECRET = re.compile(r"hld_\w{40}")


def status_with(secret):
    return Client().get(COURSES, headers={"Authorization": f"Bearer {secret}"}).status_code


def make(browser, password=PASSWORD):
    form = {"name": "Laptop", "days": 30, "password": password}
    return SECRET.findall(browser.post(reverse("api_tokens"), form).text)


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner(world, as_):
    browser, page = as_(world.student), reverse("api_tokens")
    [secret] = make(browser)
    assert status_with(secret) == 200
    assert "Laptop" in browser.get(page).text
    assert secret[4:] not in browser.get(page).text + str(Token.objects.values().get())
    revoke = {"revoke": Token.objects.get().id}
    as_(world.classmate).post(page, revoke)
    assert status_with(secret) == 200
    browser.post(page, revoke)
    assert status_with(secret) == 401


def test_a_borrowed_session_cannot_make_a_token(world, as_):
    assert make(as_(world.student), "a guess") == []
    assert not Token.objects.exists()


def test_someone_with_no_password_revokes_at_once_but_confirms_before_making(world, as_):
    world.student.user.password = NO_PASSWORD
    world.student.user.save()
    leaked, browser = Caller(world.student).token, as_(world.student)
    assert reverse("oidc_confirm") in browser.get(reverse("api_tokens")).text
    assert make(browser) == []
    browser.post(reverse("api_tokens"), {"revoke": Token.objects.get().id})
    assert status_with(leaked) == 401


def new_password(user):
    user.set_password("another long password")
    user.save()


def new_holder(user):
    codes.end_other_ways_in(user)


def second_factor(user):
    secret = two_factor.new_secret()
    two_factor.turn_on(user, secret, pyotp.TOTP(secret).now())


def away_and_back(user):
    for user.is_active in (False, True):
        user.save()


@pytest.mark.parametrize("change", [new_password, new_holder, second_factor, away_and_back])
def test_a_token_ends_with_a_change_to_the_account(change, world):
    mine, theirs = Caller(world.student), Caller(world.classmate)
    change(world.student.user)
    assert (status_with(mine.token), status_with(theirs.token)) == (401, 200)
    assert not tokens.live(world.student.user, timezone.now())


def test_a_token_expires(world):
    now = timezone.now()
    secret = tokens.issue(world.student.user, "Lab", 1, now)
    for hours, status in ((23, 200), (25, 401)):
        with time_machine.travel(now + timedelta(hours=hours)):
            assert status_with(secret) == status


def test_use_is_noted_at_most_hourly(world):
    api, now, writes = Caller(world.student), timezone.now(), []
    for minutes in (0, 1, 59, 61):
        with time_machine.travel(now + timedelta(minutes=minutes)):
            with CaptureQueriesContext(connection) as queries:
                api.read(COURSES)
            writes.append(sum("UPDATE" in query["sql"] for query in queries))
    assert writes == [1, 0, 0, 1]


def test_an_account_has_a_limited_number_of_live_tokens(world):
    user, now = world.student.user, timezone.now()
    for _ in range(tokens.MAX_TOKENS):
        tokens.issue(user, "Lab", 1, now)
    with pytest.raises(Refused, match="Revoke one"):
        tokens.issue(user, "Lab", 1, now)
    tokens.issue(user, "Lab", 1, now + timedelta(days=2))
    assert Token.objects.count() == 1


def test_a_session_does_not_open_the_api_nor_a_token_the_pages(world, as_):
    refused = as_(world.student).get(COURSES)
    assert "Authorization: Bearer" in cause(refused, 401)
    assert refused["WWW-Authenticate"] == "Bearer"
    assert "sign-in" in Caller(world.student).get(reverse("api_tokens"))["Location"]


def test_the_rate_is_limited_by_account_across_its_tokens_and_pages(world, settings, monkeypatch):
    monkeypatch.setattr("courseware.ui.guards.time.monotonic", lambda: 0)
    settings.REQUESTS_A_MINUTE = 2
    process = Client()

    def call(enrolment):
        return process.get(COURSES, headers={"Authorization": f"Bearer {Caller(enrolment).token}"})

    assert [call(world.student).status_code for _ in range(3)] == [200, 200, 429]
    assert call(world.classmate).status_code == 200
    process.force_login(world.student.user)
    assert process.get("/").status_code == 429
