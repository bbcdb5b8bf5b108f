"""Previewing and importing."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from courseware.accounts.models import User
from courseware.config import cli
from courseware.courses import people
from courseware.courses.models import Enrolment, Role
from courseware.jobs import runner
from courseware.jobs.models import Job
from courseware.refusal import Refused
from courseware.rosters import importing, listed, uploads
from courseware.rosters.models import Listing
from tests.courseware import doing
from tests.courseware.rosters.steps import (
    SAMPLES,
    confirmed,
    counts,
    imported,
    place,
    previewed,
    sample,
)

HEAD = "First name,Last name,Student ID,Email\n"


def everything():
    return [list(model.objects.order_by("id").values()) for model in (User, Enrolment, Listing)]


def many(count):
    return HEAD + "".join(
        f"Learner,Number{n},{n:06},l{n}@example.edu\n" for n in range(1, count + 1)
    )


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace", "typed"])
def test_a_preview_changes_nothing_and_nor_does_a_second_import(world, system):
    before = everything()
    upload = previewed(world.instructor, sample(system))
    assert (counts(upload), everything()) == ((3, 0, 0, 0), before)
    confirmed(upload)
    after, entries = everything(), world.course.audit.count()
    assert people.students(world.course).count() == 5
    assert counts(imported(world.instructor, sample(system), drop=True)) == (0, 0, 0, 3)
    assert (everything(), world.course.audit.count()) == (after, entries)


def test_rosters_of_two_systems_name_the_same_students_and_both_sets_of_keys_stay(world):
    imported(world.instructor, sample("canvas"))
    assert counts(imported(world.instructor, sample("moodle"))) == (0, 3, 0, 0)
    student = place(world.instructor, student_id="000123")
    keys = student.listings.get().keys
    assert (keys["canvas"]["canvas_id"], keys["moodle"]["email"]) == ("101", student.user.email)


def test_the_preview_names_each_add_change_and_drop(world):
    imported(world.instructor, HEAD + "Given,Old,01,\nGiven,Gone,02,\n")
    upload = previewed(world.instructor, HEAD + "Given,New,01,\nAnother,Learner,03,\n")
    assert upload.preview["lines"] == [
        ["drop", "Given Gone", "02"],
        ["change", "Given Old", "Last name: Old → New"],
        ["add", "Another Learner", "03"],
    ]
    confirmed(upload)
    assert place(world.instructor, student_id="01").user.last_name == "New"
    assert place(world.instructor, student_id="02").active


def test_dropping_keeps_the_work_and_a_later_roster_brings_it_back(world):
    both = HEAD + "Learner,One,1,\nPupil,Two,2,\n"
    imported(world.instructor, both)
    doing.sit(world.quiz, place(world.instructor, student_id="2"), {1: None})
    imported(world.instructor, HEAD + "Learner,One,1,\n", drop=True)
    assert not place(world.instructor, student_id="2").active
    assert Enrolment.objects.get(id=world.student.id).active  # whom no roster ever named
    imported(world.instructor, both)
    back = place(world.instructor, student_id="2")
    assert (back.active, doing.cell(world.quiz, back).earned) == (True, 1)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("Learner,One,7,one@example.edu", (0, 0, 0, 1)),  # the zeros were lost
        ("Learner,One,008,one@example.edu", (0, 1, 0, 0)),  # the ID was corrected
        ("Learner,One,,", (0, 0, 0, 1)),  # blanks erase nothing
        ("Learner,One,900,other@example.edu", (1, 0, 1, 0)),  # a namesake
        ("Sibling,One,900,one@example.edu", (1, 0, 1, 0)),
        ("Total,Stranger,007,", (1, 0, 1, 0)),  # the ID was only a row number
        (f"Learner,One,007,{'x' * 260}@example.edu\nPupil,Two,2,", (1, 0, 0, 0)),  # a skipped row
    ],
)
def test_work_follows_the_person_and_never_a_stranger(world, later, expected):
    imported(world.instructor, HEAD + "Learner,One,007,one@example.edu\n")
    assert counts(previewed(world.instructor, f"{HEAD}{later}\n")) == expected


def test_a_name_that_fits_two_students_is_skipped_and_drops_neither(world):
    imported(world.instructor, HEAD + "Learner,One,1,\nLearner,One,2,\n")
    upload = previewed(world.instructor, "Name\nLearner One\n")
    assert counts(upload) == (0, 0, 0, 0)
    assert "more than one student" in upload.preview["lines"][0][2]


def test_people_whom_the_instructor_typed_are_recognised_and_staff_are_skipped(world):
    people.add_people(world.instructor, [people.Person("epremiere")], Role.STUDENT)
    upload = imported(world.instructor, sample("blackboard") + b"Assistant,Test,assistant,9,,,,\n")
    assert (counts(upload), upload.preview["skipped"]) == ((2, 1, 0, 0), 1)
    assert User.objects.get(username="epremiere").last_name == "Première"


def test_a_preview_that_the_course_has_outgrown_is_shown_again_not_applied(world):
    stale = previewed(world.instructor, HEAD + "Learner,One,1,\n")
    imported(world.instructor, HEAD + "Pupil,Two,2,\n")
    again = confirmed(stale, drop=True)
    assert (again.state, counts(again)) == ("ready", (1, 0, 1, 0))
    assert place(world.instructor, student_id="2").active
    with pytest.raises(Refused, match="out of date"):
        uploads.confirm(world.instructor, again, "an older fingerprint", True)


@pytest.mark.parametrize("failures", [1, runner.MAX_TRIES])
def test_an_import_that_dies_at_the_last_step_takes_effect_whole_or_not_at_all(
    world, monkeypatch, failures
):
    upload, before, switch = previewed(world.instructor, many(200)), everything(), importing._switch
    seen = []

    def flaky(*arguments):
        seen.append(listed.everyone(world.course).count())
        switch(*arguments)
        assert len(seen) > failures

    monkeypatch.setattr(importing, "_switch", flaky)
    confirmed(upload)
    while Job.objects.filter(finished=None).update(free_at=upload.created):
        runner.drain()
    upload.refresh_from_db()
    assert set(seen) == {4}
    if failures == 1:
        assert User.objects.filter(last_name__startswith="Number").count() == 200
        assert place(world.instructor, student_id="000001").user.username == "l1@example.edu"
    else:
        assert (upload.state, everything()) == ("failed", before)


def test_a_roster_beyond_the_size_of_a_course_is_refused_at_the_preview(world, monkeypatch):
    monkeypatch.setattr(people, "MAX_PEOPLE", 6)
    assert "at most 6 people" in previewed(world.instructor, sample("typed")).problem


def test_columns_that_were_not_understood_can_be_named_on_the_page(world, as_):
    upload = previewed(world.instructor, "Eesnimi,Perekonnanimi,Kood\nGiven,Family,042\n")
    client, url = (
        as_(world.instructor),
        reverse("teach:roster_upload", args=[world.course.id, upload.id]),
    )
    assert "Kood (042)" in client.get(url).text
    client.post(url, {"first_name": 0, "last_name": 1, "student_id": 2})
    runner.drain()
    upload.refresh_from_db()
    assert upload.preview["lines"] == [["add", "Given Family", "042"]]


def test_the_command_enrols_with_course(world, capsys, monkeypatch):
    monkeypatch.setattr("courseware.config.bootstrap.start_django", lambda: None)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    call = ["roster", str(SAMPLES / "canvas.csv"), "--course", str(world.course.id), "--json"]
    assert cli.main(call) == 0
    assert json.loads(capsys.readouterr().out)["enrolled"]["added"] == 3
    assert place(world.instructor, canvas_id="101").active


def test_no_page_asks_more_of_the_database_as_the_class_grows(world, as_, smtp):
    client, course, asked = as_(world.instructor), world.course.id, []
    for size in (3, 60):
        upload = imported(world.instructor, many(size))
        loose = [User(username=f"own{size}-{n}", student_id=f"{n:06}") for n in range(size)]
        people.enrol(world.course, User.objects.bulk_create(loose))
        runner.drain()
        pages = {
            "people": [],
            "roster_upload": [upload.id],
            "matches": [],
            "merge": [world.student.id],
            "export": ["moodle"],
        }
        asked.append({})
        for name, more in pages.items():
            with CaptureQueriesContext(connection) as queries:
                assert client.get(reverse(f"teach:{name}", args=[course, *more])).status_code == 200
            asked[-1][name] = sum("heartbeat" not in query["sql"] for query in queries)
    assert all(asked[1][name] <= asked[0][name] for name in pages), asked


def test_new_names_for_a_whole_class_reach_their_accounts(world):
    def roster(name):
        return "Username,Last name\n" + "".join(f"new{n},{name} {n}\n" for n in range(120))

    imported(world.instructor, roster("Before"))
    imported(world.instructor, roster("Before And After"))
    renamed = world.course.enrolments.filter(user__last_name__startswith="Before And After")
    assert renamed.count() == 120
