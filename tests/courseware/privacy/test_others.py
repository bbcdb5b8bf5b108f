"""What belongs to other people outlives a person's erasure, and their exports."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.utils import timezone

from courseware import files
from courseware.accounts.models import User
from courseware.courses import audit, people
from courseware.invigilation.middleware import VERDICT
from courseware.jobs.runner import drain
from courseware.marking.models import Verdict
from courseware.privacy import exporting
from courseware.privacy.preview import preview
from courseware.projects import uploading
from courseware.rosters.models import Upload
from tests.courseware import cast
from tests.courseware.marking import scenes
from tests.courseware.privacy import term
from tests.courseware.rosters import steps as rosters


def changed(place, **details):
    User.objects.filter(id=place.user_id).update(**details)
    return User.objects.get(id=place.user_id)


def told(course):
    return set(course.audit.values_list("what", "why"))


@pytest.mark.parametrize("other", [("Test", "Student"), ("Student", "Test")])
def test_a_namesake_keeps_their_name_and_reasons_where_both_are_enrolled(other, world, erase):
    namesake = changed(world.classmate, first_name=other[0], last_name=other[1])
    people.enrol(world.outsider.course, [world.student.user], "student")
    audit.record(world.instructor, f"Reopened it for {namesake}", "A power cut")
    audit.record(world.outsider, "Reopened it for Test Student", "An illness")
    assert "(classmate)" in preview(world.student.user).notes[-1]
    erase(world.student.user)
    assert (f"Reopened it for {namesake}", "A power cut") in told(world.course)
    assert ("Reopened it for [erased]", "") in told(world.outsider.course)


def test_another_courses_roster_stays_if_it_lists_only_a_namesake(world, erase):
    user = changed(world.student, student_id="7")
    roster = "First name,Last name,Username,Student ID\nTest,Student,other,7\n"
    rosters.previewed(world.outsider, roster)
    erase(user)
    assert files.get(Upload.objects.get().file) == roster.encode()


def test_a_username_that_they_asked_for_stays_with_its_owner(world, erase):
    audit.record(world.instructor, "Dropped Test Classmate (classmate)", "Left")
    erase(changed(world.student, asked_username="classmate"))
    assert ("Dropped Test Classmate (classmate)", "Left") in told(world.course)


def test_a_name_or_number_that_is_an_ordinary_word_spoils_no_other_text(world, erase):
    user = changed(cast.enrol(world.course, "mark"), first_name="", last_name="", student_id="1")
    comment = "Half a mark for part (1)"
    term.mark(world, scenes.essay(world, world.classmate), comment)
    audit.record(world.instructor, "Set the mark of Test Classmate", "1")
    audit.record(world.instructor, "Set the mark of mark", "An illness")
    erase(user)
    assert Verdict.objects.get().comment == comment
    kept = {("Set the mark of Test Classmate", "1"), ("Set the mark of [erased]", "")}
    assert kept <= told(world.course)


def test_a_classmate_stays_signed_in_without_the_announcement_that_named_them(world, erase, as_):
    session = as_(world.classmate).session
    session[VERDICT] = {"announcements": [{"text": "Test Student, come to the desk"}]}
    session.save()
    erase(world.student.user)
    left = Session.objects.get(session_key=session.session_key).get_decoded()
    assert (left["_auth_user_id"], VERDICT in left) == (str(world.classmate.user_id), False)


def test_an_export_that_was_handed_in_outlives_its_day(world):
    items = [{"criterion": "Report", "points": 5}]
    project = scenes.declare(world, "project", items, purpose="project")
    export = exporting.order(world.student.user, False, timezone.now())
    drain()
    export.refresh_from_db()
    content = files.get(export.file)
    uploading.hand_in(project, world.student, [uploading.Sent("mine.zip", content)], term.now())
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        exporting.discard_old()
    assert files.get(world.student.uploads.get().file) == content
