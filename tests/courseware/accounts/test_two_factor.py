import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts import codes, two_factor
from courseware.accounts.models import User
from courseware.courses import people
from courseware.courses.models import Role
from courseware.invigilation import passes
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.accounts.ways import (
    KEY,
    by_university,
    guarded,
    listed,
    second_step,
    shown,
    who,
    with_password,
)
from tests.courseware.rosters.steps import PHRASE, account, new_code, opens, redeem
from tests.journeys.site import PASSWORD


@pytest.fixture(autouse=True)
def _still_clock(time_machine):
    time_machine.move_to(timezone.now(), tick=False)


def test_the_code_of_the_rfcs_example_is_accepted(school, time_machine):
    time_machine.move_to(datetime.fromtimestamp(1234567890, UTC), tick=False)
    assert len(two_factor.turn_on(school.instructor.user, KEY, "005 924")) == 10


def test_turning_it_on_takes_the_password_and_a_code_and_ends_other_sessions(school, as_):
    here, elsewhere = as_(school.assistant), as_(school.assistant)
    key = here.get(reverse("two_factor_on")).context["key"].replace(" ", "")
    for password, code in (("wrong", shown(key)), (PASSWORD, shown())):
        here.post(reverse("two_factor_on"), {"password": password, "code": code})
        assert who(elsewhere) == "assistant"
    page = here.post(reverse("two_factor_on"), {"password": PASSWORD, "code": shown(key)})
    assert len(set(re.findall(r"(?:\w{4}-){3}\w{4}<", page.text))) == 10
    assert (who(here), who(elsewhere)) == ("assistant", "")
    assert "used already" in second_step(with_password("assistant"), shown(key)).text


def test_turning_it_off_takes_both_factors_and_ends_other_sessions(school):
    recovery = guarded(school.instructor.user)
    here, elsewhere = with_password("instructor"), with_password("instructor")
    second_step(here, recovery[0])
    second_step(elsewhere, recovery[1])
    for password, code in (("wrong", shown()), (PASSWORD, "000000")):
        here.post(reverse("two_factor_off"), {"password": password, "code": code})
        assert who(elsewhere) == "instructor"
    here.post(reverse("two_factor_off"), {"password": PASSWORD, "code": shown()})
    assert (who(here), who(elsewhere)) == ("instructor", "")
    assert who(with_password("instructor")) == "instructor"


def test_a_password_alone_opens_nothing_and_the_code_leads_to_the_page_asked_for(school):
    guarded(school.instructor.user)
    client = with_password("instructor", next="/account/")
    assert not opens(client, school.course)
    assert "One more step" in client.get("/account/", follow=True).text
    before = client.session.session_key
    assert client.post(client.page["Location"], {"code": shown()})["Location"] == "/account/"
    assert opens(client, school.course)
    assert client.session.session_key != before


@pytest.mark.parametrize(("later", "works"), [(-60, False), (-30, True), (30, True), (60, False)])
def test_a_clock_may_be_half_a_minute_out(school, later, works):
    guarded(school.instructor.user)
    second_step(client := with_password("instructor"), shown(later=later))
    assert opens(client, school.course) == works


def test_no_code_works_twice_nor_an_older_one_after_a_newer(school):
    recovery = guarded(school.instructor.user)
    loosely = recovery[0].lower().replace("-", " ")
    got_in = []
    for code in (shown(), shown(), shown(later=-30), loosely, recovery[0], recovery[1]):
        second_step(client := with_password("instructor"), code)
        got_in.append(bool(who(client)))
    assert got_in == [True, False, False, True, False, True]
    assert "8 left" in client.get("/account/").text


def test_new_recovery_codes_end_the_old_ones(school):
    old = guarded(school.instructor.user)
    second_step(client := with_password("instructor"), old[0])
    page = client.post(reverse("recovery_codes"), {"password": PASSWORD, "code": old[1]})
    assert second_step(with_password("instructor"), old[2]).status_code == 200
    assert second_step(with_password("instructor"), page.context["recovery"][0]).status_code == 302


def test_guessing_waits_ever_longer_whatever_the_browser(school, time_machine):
    guarded(school.instructor.user)
    for guess in ("000000", "١٢٣٤٥٦", "x" * 40, "-", "\U0001f511"):
        assert "is wrong" in second_step(with_password("instructor"), guess).text
    assert "Wait a minute" in second_step(with_password("instructor"), shown()).text
    time_machine.shift(timedelta(seconds=61))
    second_step(client := with_password("instructor"), "000000")
    assert "Wait 2 minutes" in second_step(client, shown()).text
    time_machine.shift(timedelta(seconds=121))
    second_step(client, shown())
    assert who(client) == "instructor"


def test_somebody_elses_guessing_does_not_keep_out_the_holder_of_a_recovery_code(school):
    recovery, guesser = guarded(school.instructor.user), with_password("instructor")
    for _ in range(5):
        second_step(guesser, "000000")
    assert "Wait a minute" in second_step(guesser, "AAAA-AAAA-AAAA-AAAA").text
    second_step(owner := with_password("instructor"), recovery[0])
    assert who(owner) == "instructor"
    assert second_step(with_password("instructor"), recovery[0]).status_code == 200


@pytest.mark.parametrize("by", ["time", "a new password", "closing", "cancelling"])
def test_a_half_finished_sign_in_is_ended_by(school, time_machine, by):
    user = school.instructor.user
    guarded(user)
    client = with_password("instructor")
    if by == "time":
        time_machine.shift(timedelta(minutes=11))
    elif by == "cancelling":
        client.post(reverse("second_factor"), {"cancel": ""})
    else:
        change = {"is_active": False} if by == "closing" else {"password": "another"}
        User.objects.filter(id=user.id).update(**change)
    assert second_step(client, shown())["Location"] == "/sign-in/"
    assert who(client) == ""


def test_the_admin_has_no_way_in_of_its_own(administrator):
    guarded(administrator.user)
    client = Client()
    client.post("/admin/login/", {"username": "administrator", "password": PASSWORD})
    assert client.get("/admin/", follow=True).resolver_match.url_name == "sign_in"
    page = with_password("administrator", client=client).get("/admin/", follow=True)
    step = page.redirect_chain[-1][0]
    assert client.post(step, {"code": shown()}, follow=True).resolver_match.app_name == "admin"
    assert client.get("/admin/password_change/")["Location"] == reverse("change_password")


def test_any_other_call_of_djangos_login_is_held_too(school, as_):
    guarded(school.instructor.user)
    assert not opens(as_(school.instructor), school.course)


@pytest.mark.parametrize("kind", ["mailed", "printed"])
def test_a_sign_in_code_changes_nothing_without_the_second_factor(school, kind):
    user = school.assistant.user
    guarded(user)
    if kind == "printed":
        people.change_membership(school.instructor, school.assistant, Role.STUDENT, active=True)
        code = new_code(school.instructor, school.assistant)
    else:
        [code] = codes.issue([user], codes.Terms(mailed=True))
    before, url = account(user), reverse("welcome", args=[code])
    assert who(redeem(code)) == ""
    client, typed = Client(), {"new_password1": PHRASE, "new_password2": PHRASE}
    assert "is wrong" in client.post(url, typed | {"code": "000000"}).text
    assert account(user) == before
    client.post(url, typed | {"code": shown()})
    assert who(client) == "assistant"
    assert who(with_password("assistant", PHRASE)) == ""


def test_a_half_finished_sign_in_takes_no_course_into_the_account(school):
    guarded(school.assistant.user)
    _, code = listed(school.outsider)
    with_password("assistant").post(reverse("welcome", args=[code]), {"add": ""})
    assert school.assistant.user.enrolments.count() == 1


def test_an_exams_code_needs_it_too_and_still_opens_only_that_exam(world):
    guarded(world.student.user)
    code = passes.issue(world.assistant, doing.fresh(world.exam), world.student, timezone.now())
    client, exam = Client(), reverse("assessment", args=[world.course.id, "exam"])
    assert "One more step" in client.post("/exam-code/", {"code": code}, follow=True).text
    second_step(client, shown())
    assert (client.get(exam).status_code, client.get("/account/").status_code) == (200, 403)


def test_the_universitys_sign_in_needs_it_too(school, university):
    user, _ = listed(school.instructor, role=Role.ASSISTANT)
    by_university()
    guarded(User.objects.get(id=user.id))
    client = by_university()
    assert who(client) == ""
    second_step(client, shown())
    assert who(client) == "new"


def test_the_administrator_resets_it_for_others_and_that_is_recorded(school, administrator):
    recovery = guarded(school.instructor.user)
    second_step(lost := with_password("instructor"), recovery[0])
    chosen = {"action": "reset_two_factor", "_selected_action": [school.instructor.user_id]}
    administrator.post("/admin/accounts/user/", chosen)
    assert (who(lost), who(with_password("instructor"))) == ("", "instructor")
    assert LogEntry.objects.get().change_message == "Turned off two-factor sign-in."
    with pytest.raises(Refused):
        two_factor.check(school.instructor.user, recovery[1])


def test_an_administrators_session_cannot_turn_off_its_own(administrator):
    guarded(administrator.user)
    second_step(client := with_password("administrator"), shown())
    chosen = {"action": "reset_two_factor", "_selected_action": [administrator.user.id]}
    assert "left as it is" in client.post("/admin/accounts/user/", chosen, follow=True).text
    assert account(administrator.user)["two_factor"]


def test_the_command_resets_it_and_says_when_there_is_nothing_to_reset(school):
    guarded(school.instructor.user)
    call_command("reset_two_factor", "Instructor", stdout=io.StringIO())
    assert who(with_password("instructor")) == "instructor"
    for name, said in (("instructor", "off already"), ("nobody", "Nobody has")):
        with pytest.raises(CommandError, match=said):
            call_command("reset_two_factor", name)
