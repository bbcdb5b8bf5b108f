import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from courseware.accounts import codes, usernames
from courseware.accounts.models import User
from courseware.courses import people
from tests.courseware.accounts.ways import who, with_password
from tests.courseware.rosters.steps import PHRASE, account
from tests.journeys.site import PASSWORD

NEW = {"new_password1": PHRASE, "new_password2": PHRASE}


def test_a_student_signs_in_with_one_request_that_reads_their_account_twice(school):
    with CaptureQueriesContext(connection) as made:
        client = with_password(" STUDENT ")
    ours = [query["sql"].split()[0] for query in made if '"accounts_' in query["sql"]]
    assert ours == ["SELECT", "SELECT", "UPDATE"]  # the last notes the time
    assert (client.page["Location"], who(client)) == ("/", "student")


def test_sessions_from_before_there_were_stamps_go_on(school):
    user = school.student.user
    assert user.get_session_auth_hash() == AbstractBaseUser._get_session_auth_hash(user)


def test_changing_the_password_takes_the_old_one_and_ends_sessions_and_codes(school, as_):
    here, elsewhere = as_(school.student), as_(school.student)
    [code] = codes.issue([school.student.user])
    here.post(reverse("change_password"), NEW | {"password": "wrong"})
    assert who(elsewhere) == "student"
    here.post(reverse("change_password"), NEW | {"password": PASSWORD})
    assert (who(here), who(elsewhere), codes.is_live(code)) == ("student", "", False)
    assert who(with_password("student", PHRASE)) == "student"


def test_a_borrowed_session_cannot_guess_the_password_freely(school, as_):
    client = as_(school.student)
    for _ in range(10):
        client.post(reverse("own_email"), {"password": "wrong"})
    assert "Wait a minute" in client.post(reverse("own_email"), {"password": PASSWORD}).text


def test_a_nul_or_a_long_value_is_just_wrong(school):
    for odd in ("stu\0dent", "x" * 100_000, "İ" * 150):
        assert with_password(odd).page.status_code == 200
        assert with_password("student", odd).page.status_code == 200
        assert authenticate(username=odd, password=PASSWORD) is None
        assert Client().post(reverse("enter_code"), {"code": odd}).status_code == 200
    for cookie in (r'"abcdefgh\000ijkl"', "x" * 3000):
        page = Client().post(
            "/sign-in/",
            {"username": "student", "password": PASSWORD},
            HTTP_COOKIE=f"sessionid={cookie}",
        )
        assert page.status_code == 302
    assert usernames.free(["x" * 200, "x" * 300]) == ["x" * 150, "x" * 140 + "-2"]


def test_the_admin_refuses_a_username_that_is_taken_in_any_case_or_too_long(school, administrator):
    typed, before = {"password1": PHRASE, "password2": PHRASE}, User.objects.count()
    for name in ("STUDENT", "ｓtudent", "İ" * 150):
        page = administrator.post("/admin/accounts/user/add/", typed | {"username": name})
        assert page.context["errors"]
    url = f"/admin/accounts/user/{school.assistant.user_id}/change/"
    assert administrator.post(url, {"username": "Student"}).context["errors"]
    administrator.post(url, {"username": "Renamed", "is_active": "on", "is_superuser": "on"})
    assert User.objects.count() == before
    assert User.objects.get(username="renamed").is_staff
    assert who(with_password("renamed")) == "renamed"


def test_redeeming_a_code_undoes_nothing_that_changed_meanwhile(school):
    user = school.student.user
    code = codes.find(codes.issue([user])[0])
    User.objects.filter(id=user.id).update(two_factor=True, is_active=False)
    codes.redeem(code, user)
    assert (account(user)["two_factor"], account(user)["is_active"]) == (True, False)


def test_the_account_page_offers_each_person_their_own_things(school, as_, administrator):
    def offered(client):
        names = ("change_password", "two_factor_on", "api_tokens", "own_data", "status")
        page = client.get("/account/").text
        return [f'href="{reverse(name)}"' in page for name in names]

    assert offered(as_(school.student)) == [True, False, True, True, False]
    assert offered(as_(school.assistant)) == [True, True, True, True, False]
    assert offered(administrator) == [True] * 5


def test_closing_an_account_ends_its_sessions_for_good(school, as_, administrator):
    stolen, url = as_(school.student), f"/admin/accounts/user/{school.student.user_id}/change/"
    administrator.post(url, {"username": "student"})
    administrator.post(url, {"username": "student", "is_active": "on"})
    assert (who(stolen), who(with_password("student"))) == ("", "student")


@pytest.mark.parametrize("form", ["own", "code", "join", "first", "admin's add", "admin's set"])
def test_a_new_password_has_at_most_1024_characters(school, as_, request, form):
    client, user = Client(), school.student.user
    if form == "own":
        client, url = as_(school.student), reverse("change_password")
    elif form == "code":
        url = reverse("welcome", args=codes.issue([user]))
    elif form == "join":
        people.set_join_code(school.instructor, on=True)
        url = reverse("join", args=[school.course.join_code])
    elif form == "first":
        url = reverse("welcome", args=[codes.issue_for_first_administrator()])
    else:
        client = request.getfixturevalue("administrator")
        url = "/admin/accounts/user/" + ("add/" if "add" in form else f"{user.id}/password/")

    def send(length):
        names = ("password1", "password2", "new_password1", "new_password2")
        rest = {"username": "new", "last_name": "Family", "password": PASSWORD}
        return client.post(url, dict.fromkeys(names, "é" * length) | rest)

    assert "1,024 characters" in client.get(url).text
    assert "too long" in send(1025).text
    assert send(1024).status_code == 302
    name = "student" if form in ("own", "code", "admin's set") else "new"
    assert who(with_password(name, "é" * 1024)) == name
