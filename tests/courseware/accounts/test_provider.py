"""The exchange with the provider: what is checked, and what happens when it fails."""

import os
import subprocess
import sys
import time
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.http import HttpResponse
from django.test import Client
from joserfc.jwk import OctKey

from courseware.accounts import provider
from courseware.accounts.models import Identity
from tests.courseware.accounts.ways import (
    ADDRESS,
    by_university,
    listed,
    way_back,
    who,
    with_password,
)
from tests.university import SECRET, new_key


@pytest.fixture
def _listed(school, university):
    listed(school.instructor)


with_provider = pytest.mark.usefixtures("_listed")


@with_provider
@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_discovery_and_keys_are_fetched_once_for_many_sign_ins(university, method):
    university.method = method
    assert [who(by_university()) for _ in range(2)] == ["new", "new"]
    first = ["/.well-known/openid-configuration", "/keys"]
    assert university.asked == [*first, "/authorize", "/token", "/authorize", "/token"]


@with_provider
def test_each_trip_has_its_own_state_nonce_and_challenge_and_few_are_kept():
    client = Client()
    trips = [parse_qs(urlsplit(client.get("/oidc/start/")["Location"]).query) for _ in range(9)]
    for name in ("state", "nonce", "code_challenge"):
        assert len({trip[name][0] for trip in trips}) == 9
    assert trips[0]["code_challenge_method"] == ["S256"]
    assert trips[0]["redirect_uri"] == ["https://heldout.example.edu/oidc/return/"]
    assert sum(bool(cookie.value) for cookie in client.cookies.values()) == 4


@with_provider
@pytest.mark.filterwarnings("ignore:JWS algorithm")
def test_a_token_that_is_wrong_in_any_way_is_rejected_and_pauses_nobody(university, caplog):
    forged = new_key()
    forged._dict_value["kid"] = university.key.kid
    secret = OctKey.import_key(SECRET, {"kid": university.key.kid})
    wrong_claims = [
        {"iss": "https://elsewhere.example"},
        {"aud": "another-client"},
        {"aud": ["heldout", "another-client"], "azp": "another-client"},
        {"exp": int(time.time()) - 90},
        {"exp": None},
        {"nonce": "another"},
        {"nonce": None},
        {"sub": None},
        {"sub": "a\0b"},
        {"sub": "x" * 300},
    ]
    faults = [{"claims": claims} for claims in wrong_claims] + [
        {"signing_key": forged},
        {"signing_key": new_key()},
        {"signing_key": secret, "algorithm": "HS256"},
        {"signing_key": secret, "algorithm": "none"},
        {"algorithm": None},
    ]
    sound = {"claims": {}, "signing_key": university.key, "algorithm": "ES256"}
    for fault in faults:
        vars(university).update(sound | fault)
        client = by_university()
        assert ("could not be checked" in client.page.text, who(client)) == (True, ""), fault
    assert not Identity.objects.exists()
    assert SECRET not in caplog.text
    vars(university).update(sound)
    assert who(by_university()) == "new"


@with_provider
def test_a_new_signing_key_is_picked_up(university):
    by_university()
    university.key = university.signing_key = new_key()
    assert who(by_university()) == "new"


@with_provider
def test_the_way_back_works_once_in_its_own_browser_and_not_late(time_machine):
    client, stranger = Client(), Client()
    first, second = way_back(client), way_back(client)
    stranger.get("/oidc/start/")
    assert (stranger.get(first).status_code, who(stranger)) == (400, "")
    assert [client.get(first).status_code for _ in range(2)] == [302, 400]
    time_machine.move_to(time.time())
    time_machine.shift(timedelta(minutes=16))
    assert "has run out" in client.get(second).text


@with_provider
def test_a_stolen_code_is_useless_on_another_trip():
    thief = Client()
    stolen, own = (parse_qs(urlsplit(way_back(each)).query) for each in (Client(), thief))
    page = thief.get("/oidc/return/", {"code": stolen["code"], "state": own["state"]})
    assert (page.status_code, who(thief)) == (502, "")


@with_provider
def test_cancelling_at_the_university_and_nonsense_get_a_page():
    assert "access_denied" in by_university("").page.text
    for query in ("", "state=%00&code=%00", "state=a;b&code=c", "state=" + "x" * 5000):
        assert Client().get(f"/oidc/return/?{query}").status_code == 400


@with_provider
def test_next_leads_only_to_this_site():
    asked = ["/account/", "https://elsewhere.example/", "//elsewhere.example", "/a%0Ab", "home"]
    led = [by_university(start=f"/oidc/start/?next={url}").page["Location"] for url in asked]
    assert led == ["/account/", "/", "/", "/", "/"]


@with_provider
def test_an_address_that_the_token_lacks_is_asked_for_and_must_be_the_same_persons(university):
    university.claims = {"email": None, "email_verified": None}
    university.info = {"sub": "another", "email": ADDRESS, "email_verified": True}
    assert who(by_university()) == ""
    university.info["sub"] = f"id-of-{ADDRESS}"
    assert who(by_university()) == "new"


@with_provider
def test_an_address_that_only_the_userinfo_endpoint_confirms_counts(university):
    university.claims = {"email_verified": None}
    university.info |= {"sub": f"id-of-{ADDRESS}", "email": ADDRESS, "email_verified": True}
    assert who(by_university()) == "new"


@with_provider
def test_microsofts_word_for_a_verified_address_counts(university):
    for verified, opened in ((False, ""), (True, "new")):
        university.claims = {"email_verified": None, "xms_edov": verified}
        assert who(by_university()) == opened
    assert "/userinfo" not in university.asked


@with_provider
def test_a_provider_that_never_confirms_addresses_is_believed_only_if_the_operator_says_so(
    university, settings, caplog
):
    university.claims = {"email_verified": None}
    university.info = {"sub": f"id-of-{ADDRESS}", "email": ADDRESS}
    assert who(by_university()) == ""
    assert ("HELDOUT_OIDC_TRUST_EMAIL" in caplog.text, ADDRESS in caplog.text) == (True, False)
    settings.OIDC_TRUST_EMAIL = True
    for verified, opened in ((False, ""), (None, "new")):
        university.claims = {"email_verified": verified}
        assert who(by_university()) == opened


@with_provider
def test_a_provider_that_does_not_say_when_someone_signed_in_is_named_as_the_cause(
    university, caplog
):
    university.claims = {"auth_time": None}
    page = by_university(client=by_university(), start="/oidc/confirm/").page
    assert "did not say that you signed in again" in page.text
    assert "auth_time" in caplog.text


@with_provider
def test_a_firewalls_page_in_reply_to_one_visitors_code_pauses_nobody(university, monkeypatch):
    client = Client()
    back = way_back(client)
    with monkeypatch.context() as patched:
        patched.setattr(university, "answer", lambda _: HttpResponse("<p>Blocked", status=403))
        assert client.get(back).status_code == 502
    assert who(by_university()) == "new"


@with_provider
@pytest.mark.parametrize("trouble", ["silent", "trickling", "broken"])
def test_a_failing_provider_is_left_alone_for_a_while(university, settings, trouble):
    client = Client()
    first, second = way_back(client), way_back(client)
    university.trouble = trouble
    settings.OIDC_TIMEOUT = 0.3 if trouble in ("silent", "trickling") else 30
    assert "not answering" in client.get(first).text
    university.trouble, settings.OIDC_TIMEOUT = None, 30
    assert [client.get(url).status_code for url in (second, "/oidc/start/")] == [503, 503]
    assert who(with_password("student")) == "student"
    provider.provider()._paused_until -= provider.PAUSE
    assert who(by_university()) == "new"


@with_provider
@pytest.mark.parametrize(
    "described", [{"issuer": "https://elsewhere.example"}, {"token_endpoint": "ftp://127.0.0.1/"}]
)
def test_a_provider_that_is_not_as_it_should_be_is_not_used(university, described):
    university.described = described
    assert [Client().get("/oidc/start/").status_code for _ in range(2)] == [503, 503]
    assert len(university.asked) == 1


def python(code, **variables):
    env = os.environ | {f"HELDOUT_OIDC_{name}": value for name, value in variables.items()}
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


def test_a_site_without_a_provider_imports_none_of_its_libraries():
    code = (
        "import django, os, sys\n"
        "os.environ['DJANGO_SETTINGS_MODULE'] = 'courseware.config.settings'\n"
        "django.setup(); from django.urls import reverse; reverse('oidc_start')\n"
        "print([name for name in ('authlib', 'joserfc', 'segno') if name in sys.modules])"
    )
    assert python(code).stdout == "[]\n"


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"CLIENT_ID": ""}, "Set all of"),
        ({"ISSUER": "http://login.example.edu"}, "must look like https://"),
        ({"MATCH": "surname"}, "email or username"),
        ({"TIMEOUT": "soon"}, "whole number"),
    ],
)
def test_a_wrong_setting_is_named(variables, said):
    sound = {"ISSUER": "https://login.example.edu", "CLIENT_ID": "a", "CLIENT_SECRET": "b"}
    code = "import runpy; runpy.run_path('courseware/config/settings/accounts.py')"
    assert said in python(code, **sound | variables).stderr
