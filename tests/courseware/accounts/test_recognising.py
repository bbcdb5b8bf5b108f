"""Which account the university's sign-in opens. `outsider` teaches another course."""

import pytest

from courseware.accounts import codes
from courseware.accounts.models import Identity, User
from courseware.courses import people
from courseware.courses.models import Role
from courseware.refusal import Refused
from tests.courseware.accounts.ways import (
    ADDRESS,
    CONNECT,
    COURSES,
    by_university,
    listed,
    who,
    with_password,
)
from tests.courseware.rosters.steps import imported, new_code, opens, redeem
from tests.journeys.site import PASSWORD

pytestmark = pytest.mark.usefixtures("university")


def tick(client, *users):
    return client.post(COURSES, {"accounts": [user.id for user in users]})


def test_someone_on_a_roster_gets_in_and_their_printed_code_ends(school):
    _, code = listed(school.instructor, email="New@Example.edu")
    assert opens(by_university("NEW@example.EDU"), school.course)
    assert not codes.is_live(code)
    assert not people.unclaimed(school.course).exists()
    assert who(with_password("new", User.objects.get(username="new").password)) == ""


def test_a_stranger_gets_no_account(school):
    before, client = User.objects.count(), by_university()
    assert "No course lists you" in client.page.text
    assert (who(client), User.objects.count()) == ("", before)


@pytest.mark.parametrize("verified", [False, None, "false", "yes"])
def test_an_address_that_is_not_verified_opens_nothing(school, university, verified):
    listed(school.instructor)
    listed(school.instructor, "no.address", email="")
    university.claims = {"email_verified": verified}
    university.info = {"sub": f"id-of-{ADDRESS}", "email": ADDRESS}
    assert "did not confirm your address" in by_university().page.text


def test_an_address_that_only_looks_the_same_opens_nothing(school, university):
    listed(school.instructor, email="k@example.edu")
    for address in ("\N{KELVIN SIGN}@example.edu", "k@example.edu\0", ["k@example.edu"]):
        university.claims = {"email": address}
        assert by_university().page.status_code == 403


def test_after_the_first_time_the_subject_counts_and_the_address_does_not(school, university):
    listed(school.instructor)
    by_university()
    university.claims = {"sub": "the next holder of the address"}
    assert who(by_university()) == ""
    listed(school.outsider)
    assert "not clear which account" in by_university().page.text
    university.claims = {"email": "renamed@example.edu"}
    assert who(by_university()) == "new"


def test_the_same_subject_at_another_issuer_is_somebody_else(school):
    listed(school.instructor)
    by_university()
    Identity.objects.update(issuer="https://former.example")
    assert who(by_university()) == ""


def test_an_address_listed_twice_in_a_course_opens_neither(school):
    users = [listed(school.instructor, name)[0] for name in ("one", "two")]
    client = by_university()
    assert "not clear which account" in client.page.text
    tick(client, users[0])
    assert who(client) == ""


def test_a_closed_account_stays_closed(school):
    listed(school.instructor)
    by_university()
    User.objects.filter(username="new").update(is_active=False)
    assert "account is closed" in by_university().page.text


def test_someone_in_two_courses_chooses_and_has_one_account(school):
    ours, theirs = listed(school.instructor)[0], listed(school.outsider)[0]
    anothers, _ = listed(school.outsider, "another", "another@example.edu")
    client = by_university(start="/oidc/start/?next=/account/")
    tick(client, ours, anothers)
    assert who(client) == ""
    page = client.post(client.page["Location"], {"accounts": [ours.id, theirs.id]})
    assert page["Location"] == "/account/"
    assert (opens(client, school.course), opens(client, school.outsider.course)) == (True, True)
    assert User.objects.filter(email=ADDRESS).count() == 1


def test_a_later_course_is_offered_and_its_instructor_gains_nothing(school):
    listed(school.instructor)
    by_university()
    later, printed = listed(school.outsider)
    client = by_university()
    assert "Another course has you on its list" in client.get("/").text
    assert not opens(client, school.outsider.course)
    tick(client, later)
    assert opens(client, school.outsider.course)
    assert who(redeem(printed)) == ""
    place = school.outsider.course.enrolments.get(user__username="new")
    assert not opens(redeem(new_code(school.outsider, place)), school.course)
    assert opens(by_university(), school.course)


def test_a_former_holder_of_an_address_cannot_take_the_next_holders_course(school, as_):
    former = by_university(client=as_(school.student), start="/oidc/link/")
    former.post(CONNECT, {"password": PASSWORD})
    next_holders, _ = listed(school.outsider)
    client = with_password("student")
    assert "Another course has you" not in client.get("/account/").text
    tick(client, next_holders)
    assert not opens(client, school.outsider.course)


def test_connecting_offers_the_courses_that_were_waiting(school, as_):
    waiting, _ = listed(school.outsider)
    client = by_university(client=as_(school.student), start="/oidc/link/")
    assert (
        "Another course has you" in client.post(CONNECT, {"password": PASSWORD}, follow=True).text
    )
    tick(client, waiting)
    assert opens(client, school.outsider.course)


@pytest.mark.parametrize("match", ["email", "username"])
def test_someone_in_two_courses_gets_back_in_after_their_subject_changes(
    school, university, administrator, settings, match
):
    if match == "username":
        settings.OIDC_MATCH, settings.OIDC_CLAIM = match, "preferred_username"
    university.claims = {"preferred_username": "new"}
    ours, theirs = listed(school.instructor)[0], listed(school.outsider)[0]
    tick(by_university(), ours, theirs)
    university.claims["sub"] = "renumbered"
    administrator.post(
        "/admin/accounts/user/", {"action": "disconnect", "_selected_action": ours.id}
    )
    client = by_university()
    assert (opens(client, school.course), opens(client, school.outsider.course)) == (True, True)


def test_an_account_that_an_instructor_planted_and_opened_is_never_entered(school):
    planted, code = listed(school.outsider)
    squatter = redeem(code)
    assert "Connect your account" in by_university().page.text
    ours, _ = listed(school.instructor)
    tick(client := by_university(), planted)
    assert who(client) == ""
    tick(client, ours)
    assert (opens(client, school.course), opens(squatter, school.course)) == (True, False)


def test_an_instructor_who_sets_a_password_is_left_with_an_account_that_nobody_enters(school):
    planted, _ = listed(school.outsider)
    victim = by_university()
    squatter = redeem(new_code(school.outsider, planted.enrolments.get()))
    assert (who(squatter), who(victim), who(by_university())) == ("new", "", "")


def test_a_sign_in_that_an_instructor_connected_ends_when_the_student_gets_a_code(school):
    user, _ = listed(school.outsider, email="outsider@example.edu")
    squatter = by_university("outsider@example.edu")
    redeem(new_code(school.outsider, user.enrolments.get()))
    assert (who(squatter), who(by_university("outsider@example.edu"))) == ("", "")


def test_putting_ones_own_address_on_a_roster_opens_no_account_that_is_in_use(school):
    imported(school.instructor, "Username,Last name\nnew,Family\n")
    place = school.course.enrolments.get(user__username="new")
    redeem(new_code(school.instructor, place))
    imported(school.instructor, "Username,Last name,Email\nnew,Family,mine@example.edu\n")
    assert User.objects.get(username="new").email == "mine@example.edu"
    assert who(by_university("mine@example.edu")) == ""


@pytest.mark.parametrize("grown", ["another course", "the right to teach"])
def test_an_instructors_address_opens_no_waiting_account_that_has_outgrown_them(school, grown):
    user, _ = listed(school.outsider, email="outsider@example.edu")
    if grown == "another course":
        people.enrol(school.course, [user])
    else:
        User.objects.filter(id=user.id).update(can_teach=True)
    assert "not clear which account" in by_university("outsider@example.edu").page.text


def test_an_instructors_address_does_not_follow_an_account_into_another_course(school):
    user, _ = listed(school.outsider, email="outsider@example.edu")
    user.enrolments.update(active=False)
    people.enrol(school.course, [user])
    assert who(by_university("outsider@example.edu")) == ""


def test_staff_with_no_password_cannot_be_handed_out_by_a_colleague(school):
    user, _ = listed(school.instructor, role=Role.INSTRUCTOR)
    by_university()
    with pytest.raises(Refused, match="more than a student"):
        new_code(school.instructor, school.course.enrolments.get(user=user))


def test_the_administrator_makes_an_instructor_who_needs_no_password(school, administrator):
    typed = {"username": "second", "email": ADDRESS, "can_teach": "on", "usable_password": "false"}
    administrator.post("/admin/accounts/user/add/", typed)
    assert who(client := by_university()) == "second"
    user = User.objects.get(username="second", can_teach=True)
    assert ADDRESS + " at " in administrator.get(f"/admin/accounts/user/{user.id}/change/").text
    administrator.post(
        "/admin/accounts/user/", {"action": "disconnect", "_selected_action": user.id}
    )
    assert (who(client), Identity.objects.count()) == ("", 0)
    assert who(by_university()) == "second"


def test_by_username_the_one_on_the_roster_counts_and_never_one_that_was_made_up(
    school, university, settings
):
    settings.OIDC_MATCH, settings.OIDC_CLAIM = "username", "preferred_username"
    imported(school.outsider, "Name\nGiven Family\n")
    university.claims = {"preferred_username": "Given.Family", "email_verified": False}
    assert "No course lists you" in by_university().page.text
    listed(school.instructor, "given.family", email="")
    assert who(by_university()) == "given.family-2"
