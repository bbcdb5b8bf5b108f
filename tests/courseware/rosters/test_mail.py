"""Invitations and resets, through a real SMTP server."""

import re
import socket
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts import codes
from courseware.courses import people
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from courseware.rosters import invitations, resets
from tests.courseware.rosters.steps import PHRASE, code_for, imported, opens, place, redeem

HEAD = "Username,Last name,Email\n"


def code_in(mail):
    return re.search(r"https://heldout\.example\.edu/welcome/([\w-]+)/", mail.text)[1]


def ask_reset(name, **headers):
    response = Client().post(reverse("reset_password"), {"name": name}, follow=True, **headers)
    drain()
    return re.sub(r'value="\w{64}"', "", response.text)


def invite(by):
    invitations.invite(by)
    drain()


def test_each_student_with_an_address_is_invited_once_and_gets_in(world, smtp, monkeypatch):
    monkeypatch.setattr(invitations, "A_TURN", 2)
    world.course.title = "A {small}\ncourse"
    world.course.save()
    rows = "a,A,a@example.edu\nb,B,\nc,C,unknown@example.edu\nd,D,d@example.edu\n"
    imported(world.instructor, HEAD + rows)
    slip = code_for(world.instructor, username="d")
    invite(world.instructor)
    invite(world.instructor)
    assert [mail.to for mail in smtp] == [["a@example.edu"], ["d@example.edu"]]
    assert smtp[0].subject == "Join A {small} course"
    assert world.course.audit.first().what == "No invitation could be sent to unknown@example.edu"
    assert opens(redeem(code_in(smtp[0])), world.course)
    assert opens(redeem(slip), world.course)
    assert not codes.is_live(code_in(smtp[1]))


@pytest.mark.parametrize("shared", [False, True])
def test_a_corrected_address_ends_the_invitation_that_went_astray(world, smtp, shared):
    for address in ("wrong@example.edu", "right@example.edu"):
        imported(world.instructor, f"{HEAD}a,A,{address}\n")
        people.enrol(world.outsider.course, [place(world.instructor, username="a").user] * shared)
        invite(world.instructor)
    assert [codes.is_live(code_in(mail)) for mail in smtp] == [False, True]


def test_a_mail_server_that_is_down_is_reported_and_nobody_counts_as_invited(
    world, smtp, settings, as_
):
    imported(world.instructor, HEAD + "a,A,a@example.edu\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.MAILERS["default"]["OPTIONS"]["port"] = deaf.getsockname()[1]
        invitations.invite(world.instructor)
        while Job.objects.filter(finished=None).update(free_at=timezone.now()):
            drain()
    page = as_(world.instructor).get(reverse("teach:people", args=[world.course.id])).text
    assert "The mail server failed" in page
    assert "Mail 1 invitation" in page


def test_a_reset_links_to_the_public_address_lasts_an_hour_and_ends_old_sessions(world, smtp, as_):
    codes.set_own_email(world.student.user, "Own@example.edu")
    earlier = as_(world.student)
    ask_reset("own@EXAMPLE.edu", HTTP_HOST="localhost")
    [mail] = smtp
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert not codes.is_live(code_in(mail))
    assert opens(redeem(code_in(mail)), world.course)
    assert not opens(earlier, world.course)


def test_a_reset_answers_alike_whether_or_not_the_account_exists_even_past_its_limit(world, smtp):
    codes.set_own_email(world.student.user, "own@example.edu")
    known, unknown = ([ask_reset(name) for _ in range(4)] for name in ("student", "missing"))
    assert known == [page.replace("missing", "student") for page in unknown]
    assert ["too many requests" in page for page in known] == [False, False, False, True]
    assert len(smtp) == 3


def test_one_address_cannot_ask_for_resets_without_end(world, smtp, monkeypatch):
    monkeypatch.setattr(resets, "FROM_ONE_ADDRESS", 2)
    assert ["too many requests" in ask_reset(name) for name in "abc"] == [False, False, True]


@pytest.mark.parametrize("asked", ["before they joined", "after"])
def test_an_address_that_an_instructor_wrote_never_resets_into_another_course(world, smtp, asked):
    other = world.outsider
    imported(other, HEAD + "new,New,\n")
    student = redeem(code_for(other, username="new"))
    imported(other, HEAD + "new,New,instructors.own@example.edu\n")
    if asked != "after":
        ask_reset("new")
    people.enrol(world.course, [place(other, username="new").user])
    ask_reset("new")
    assert len(smtp) == (asked != "after")
    assert not any(opens(redeem(code_in(mail), "a stolen phrase"), world.course) for mail in smtp)
    assert opens(student, world.course)


def test_an_address_left_by_an_earlier_holder_of_the_account_is_not_trusted(world, smtp):
    other = world.outsider
    imported(other, HEAD + "new,New,\n")
    redeem(code_for(other, username="new"), email="instructors.own@example.edu")
    redeem(code_for(other, username="new"), "the student's phrase")
    people.enrol(world.course, [place(other, username="new").user])
    ask_reset("new")
    assert smtp == []


def test_a_students_own_address_outlasts_rosters_and_resets_the_whole_account(world, smtp):
    imported(world.instructor, HEAD + "new,New,\n")
    redeem(code_for(world.instructor, username="new"), email="own@example.edu")
    imported(world.instructor, HEAD + "new,New,listed@example.edu\n")
    people.enrol(world.outsider.course, [place(world.instructor, username="new").user])
    ask_reset("new")
    assert smtp[0].to == ["own@example.edu"]
    client = redeem(code_in(smtp[0]), "a newer long phrase")
    assert (opens(client, world.course), opens(client, world.outsider.course)) == (True, True)


def test_changing_the_address_needs_the_password(world, smtp):
    imported(world.instructor, HEAD + "new,New,\n")
    client = redeem(code_for(world.instructor, username="new"))
    for password, stored in (("a guess", ""), (PHRASE, "own@example.edu")):
        client.post(reverse("own_email"), {"email": "own@example.edu", "password": password})
        assert place(world.instructor, username="new").user.email == stored


def test_without_mail_nobody_is_offered_a_reset(world):
    assert reverse("reset_password") not in Client().get(reverse("sign_in")).text
    assert "sends no mail" in ask_reset("student")
