"""An instructor never gets into, or alters, an account beyond their own course.

`outsider` teaches another course, and tries each route to `student` and to our course.
"""

from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts.models import User
from courseware.courses import people
from courseware.courses.models import Role
from courseware.courses.people import Person
from courseware.refusal import Refused
from courseware.rosters import merging
from tests.courseware import cast, doing
from tests.courseware.rosters.steps import (
    PHRASE,
    account,
    code_for,
    imported,
    joined,
    new_code,
    opens,
    place,
    redeem,
)

NEW = "Username,First name,Last name\nnew,Given,Family\n"


def add_course(client, code):
    return client.post(reverse("welcome", args=[code]), {"add": ""})


def test_a_student_with_no_email_gets_in_by_a_printed_code_which_works_once(world, as_):
    imported(world.instructor, "Name\nGiven Family\n")
    printed = as_(world.instructor).post(reverse("teach:print_codes", args=[world.course.id]))
    [(_, code)] = printed.context["issued"]
    assert code in printed.text
    assert opens(redeem(code), world.course)
    assert not opens(redeem(code, "another long phrase"), world.course)
    assert Client().login(username="given.family", password=PHRASE)


def test_a_code_ends_with_time_a_newer_code_a_drop_or_its_issuer(world):
    imported(world.instructor, NEW)
    older, newer = (code_for(world.instructor, username="new") for _ in range(2))
    assert not opens(redeem(older), world.course)
    with time_machine.travel(timezone.now() + timedelta(days=15)):
        assert not opens(redeem(newer), world.course)
    for gone in (world.instructor, place(world.instructor, username="new")):
        world.course.enrolments.filter(id=gone.id).update(active=False)
        redeem(newer)
        world.course.enrolments.filter(id=gone.id).update(active=True)
        assert not User.objects.get(username="new").has_usable_password()
    assert opens(redeem(newer), world.course)


@pytest.mark.parametrize("victim", ["student", "instructor", "unenrolled"])
@pytest.mark.parametrize("typed", [False, True])
def test_listing_an_existing_username_leaves_that_account_alone(world, victim, typed):
    user = cast.account(victim) if victim == "unenrolled" else getattr(world, victim).user
    before, courses = account(user), user.enrolments.count()
    if typed:
        [(_, code)] = people.add_people(world.outsider, [Person(victim)], Role.STUDENT)
    else:
        imported(world.outsider, f"Username,Last name,Email\n{victim},Renamed,me@example.edu\n")
        code = code_for(world.outsider, username=victim)
    client = redeem(code)
    assert (opens(client, world.outsider.course), opens(client, world.course)) == (True, False)
    assert (account(user), user.enrolments.count()) == (before, courses)


@pytest.mark.parametrize("by_join_code", [False, True])
def test_an_account_made_ahead_of_our_roster_gains_nothing_from_it(world, by_join_code):
    if by_join_code:
        joined(world.outsider, "new", last_name="Family")
    else:
        imported(world.outsider, NEW)
        redeem(code_for(world.outsider, username="new"))
    imported(world.instructor, NEW)
    squatter = Client()
    assert squatter.login(username="new", password=PHRASE)
    assert not opens(squatter, world.course)
    assert opens(redeem(code_for(world.instructor, username="new")), world.course)


def test_a_student_on_two_rosters_gets_in_and_holds_both_courses_in_one_account(world):
    imported(world.outsider, NEW)
    theirs = code_for(world.outsider, username="new")
    imported(world.instructor, NEW)
    client = redeem(code_for(world.instructor, username="new"))
    add_course(client, theirs)
    assert (opens(client, world.course), opens(client, world.outsider.course)) == (True, True)
    assert User.objects.filter(last_name="Family").count() == 1


def test_one_unopened_account_in_two_courses_is_still_reached_by_each_code(world):
    [(user, ours)] = people.add_people(world.instructor, [Person("new")], Role.STUDENT)
    people.enrol(world.outsider.course, [user])
    client = redeem(ours)
    assert (opens(client, world.course), opens(client, world.outsider.course)) == (True, False)
    theirs = world.outsider.course.enrolments.get(user=user)
    add_course(client, new_code(world.outsider, theirs))
    assert opens(client, world.outsider.course)


def test_an_instructors_next_course_reuses_the_accounts_that_they_made(world):
    imported(world.instructor, NEW)
    code = code_for(world.instructor, username="new")
    later = people.create_course(world.instructor.user, "Next term")
    imported(later, NEW)
    client = redeem(code)
    assert (opens(client, world.course), opens(client, later.course)) == (True, True)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_co_instructors_code_does_not_open_the_next_course(world, when):
    colleague = cast.enrol(world.course, "colleague", Role.INSTRUCTOR)
    imported(world.instructor, NEW)
    code = code_for(colleague, username="new")
    client = redeem(code) if when == "before" else None
    later = people.create_course(world.instructor.user, "Next term")
    imported(later, NEW)
    client = client or redeem(code)
    assert (opens(client, world.course), opens(client, later.course)) == (True, False)


@pytest.mark.parametrize("issued", ["before they joined", "after"])
def test_a_code_for_a_shared_student_opens_the_issuers_course_with_its_work_and_no_more(
    world, issued
):
    doing.sit(world.quiz, world.student, {1: None})
    code = new_code(world.instructor, world.student)
    people.enrol(world.outsider.course, [world.student.user])
    if issued == "after":
        code = new_code(world.instructor, world.student)
    before, client = account(world.student.user), redeem(code)
    assert (opens(client, world.course), opens(client, world.outsider.course)) == (True, False)
    assert account(world.student.user) == before
    assert world.course.enrolments.get(user__username="student-2").attempts.count() == 1


def test_no_code_is_made_for_staff_who_have_signed_in_or_for_a_demoted_colleague(world):
    people.enrol(world.course, [world.outsider.user])
    for person in (world.assistant, world.course.enrolments.get(user=world.outsider.user)):
        with pytest.raises(Refused, match="site administrator"):
            new_code(world.instructor, person)


def test_a_code_does_not_follow_its_student_into_the_staff(world):
    code = new_code(world.instructor, world.student)
    people.change_membership(world.instructor, world.student, Role.INSTRUCTOR, True)
    assert not opens(redeem(code), world.course)


def test_a_colleague_is_added_by_username_and_a_squatter_is_not(world):
    joined(world.outsider, "helper", last_name="Squatter")
    typed = [Person("outsider"), Person("helper")]
    people.add_people(world.instructor, typed, Role.ASSISTANT)
    staff = world.course.enrolments.filter(role=Role.ASSISTANT)
    assert {each.user.username for each in staff} == {"assistant", "outsider", "helper-2"}
    assert people.add_people(world.instructor, typed, Role.ASSISTANT) == []


def test_neither_a_merge_nor_a_later_roster_alters_or_opens_a_shared_account(world):
    other, user = world.outsider, world.student.user
    people.enrol(other.course, [user])
    shared, before = other.course.enrolments.get(user=user), account(user)
    imported(other, "Username,Last name,Email\nx,Renamed,me@example.edu\n")
    merging.merge(other, [(shared, place(other, username="x"))])
    imported(other, "Username,Last name,Email\nx,Renamed Again,me2@example.edu\n")
    puppet = joined(other, "puppet", last_name="Puppet")
    merging.merge(other, [(puppet, shared)])
    client = Client()
    client.force_login(puppet.user)
    assert (opens(client, world.course), account(user)) == (False, before)
    with pytest.raises(Refused, match="of this course"):
        merging.merge(other, [(puppet, world.student)])


def test_a_newcomer_cannot_take_the_username_of_an_account_that_another_course_awaits(world):
    [(user, _)] = people.add_people(world.instructor, [Person("new")], Role.STUDENT)
    people.enrol(world.outsider.course, [user])
    with pytest.raises(AssertionError):
        joined(world.outsider, "new", last_name="Squatter")
    assert account(user)["username"] == "new"


def test_staff_who_try_a_students_code_do_not_swallow_the_place(world, as_):
    imported(world.instructor, NEW)
    code = code_for(world.instructor, username="new")
    assert "already has a place" in add_course(as_(world.assistant), code).text
    assert opens(redeem(code), world.course)
