"""Limits on how much a course holds. Each refuses more, and spares what is there already."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.assessments import declaring, loading, teams
from courseware.assessments.models import Sitting
from courseware.attempts import scheduling
from courseware.courses import people
from courseware.courses.models import Course, Role
from courseware.editing.copying import start_course
from courseware.grading import room
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader.authoring.assessment import Assessment
from grader.authoring.course import MAX_DESCRIPTION
from grader.authoring.folder import load_course
from tests.courseware import doing
from tests.courseware.cast import FOLDER

LONGEST = "é" * 100_000


def load(world, *more, **quiz):
    folder = load_course(FOLDER)
    specs = [s.model_copy(update=quiz) if s.slug == "quiz" else s for s in folder.assessments]
    folder = replace(folder, assessments=(*specs, *more))
    loading.apply(world.course, loading.plan(world.course, folder))


def another(world):
    return declaring.declaration(world.quiz).model_copy(update={"slug": "another"})


def test_a_folders_instructions_have_a_limit(world):
    load(world, instructions=LONGEST)
    with pytest.raises(Refused, match="quiz have 100,001 characters, and may have 100,000"):
        load(world, instructions=LONGEST + "!")
    assert doing.fresh(world.quiz).instructions == LONGEST


def test_a_full_course_takes_no_new_assessment_from_a_folder_or_the_browser(world, monkeypatch):
    monkeypatch.setattr(declaring, "MAX_ASSESSMENTS", 3)
    for add in (load, lambda world, spec: declaring.store(world.course, spec)):
        with pytest.raises(Refused, match="at most 3 assessments"):
            add(world, another(world))
    monkeypatch.setattr(declaring, "MAX_ASSESSMENTS", 4)
    load(world, another(world))
    assert world.course.assessments.count() == 4


def test_a_course_that_is_over_the_limits_still_loads_and_is_copied_whole(world, monkeypatch):
    load(world, instructions=LONGEST)
    monkeypatch.setattr(declaring, "MAX_ASSESSMENTS", 2)
    monkeypatch.setattr(declaring, "MAX_INSTRUCTIONS", 10)
    load(world, instructions=LONGEST + "!")
    copy = start_course(world.instructor.user, "Next term", "UTC", False, world.course).course
    drain()
    assert copy.assessments.count() == 3
    assert copy.assessments.get(slug="quiz").instructions == LONGEST + "!"


def test_a_course_with_the_longest_description_can_save_its_settings(world, as_):
    form = {"title": "Renamed", "description": "x" * MAX_DESCRIPTION, "time_zone": "UTC"}
    as_(world.instructor).post(reverse("teach:settings", args=[world.course.id]), form)
    assert Course.objects.get(title="Renamed").description == "x" * 10_000


def test_an_account_makes_only_so_many_courses_but_may_be_added_to_more(world, as_, monkeypatch):
    monkeypatch.setattr(people, "MAX_COURSES", 2)
    user = world.instructor.user
    people.enrol(world.outsider.course, [user], Role.INSTRUCTOR)
    people.create_course(user, "Second")
    form = {"title": "Third", "time_zone": "UTC", "start": "empty"}
    page = as_(world.instructor).post(reverse("teach:new"), form, follow=True)
    assert "at most 2 courses" in page.text
    assert not Course.objects.filter(title="Third").exists()


def test_an_exam_with_all_its_sittings_can_still_change_them(world, monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_SITTINGS", 1)
    now = timezone.now()
    first, second = (
        Sitting(assessment=world.exam, title=title, opens=now, closes=now + timedelta(hours=1))
        for title in ("First", "Second")
    )
    scheduling.save_sitting(world.instructor, first, [], now)
    with pytest.raises(Refused, match="at most 1 sittings"):
        scheduling.save_sitting(world.instructor, second, [], now)
    scheduling.save_sitting(world.instructor, first, [world.student], now)
    assert list(world.exam.sittings.get().candidates.all()) == [world.student]


def test_staff_make_only_so_many_teams_but_can_still_fill_them(world, monkeypatch):
    monkeypatch.setattr(teams, "MAX_TEAMS", 1)
    doing.set_rules(world, world.lab, team_size=2)
    lab = doing.fresh(world.lab)
    team = teams.assign(world.instructor, lab, world.student, "First")
    with pytest.raises(Refused, match="at most 1 teams"):
        teams.assign(world.instructor, lab, world.classmate, "Second")
    teams.assign(world.instructor, lab, world.classmate, team)
    assert teams.members_of(lab.teams.get()) == [world.student, world.classmate]


@pytest.mark.parametrize(("check", "most"), [(True, "CHECKED"), (False, "SUBMITTED")])
def test_a_students_files_fill_a_room_that_is_theirs_alone(world, monkeypatch, check, most):
    def send(code, work=world.lab, who=world.student, check=check):
        return doing.submit(work, who, code, check, grade=False)

    monkeypatch.setattr(room, f"MAX_{most}_BYTES", 10)
    for code in (b"a = 1", b"a = 1", b"b = 2"):
        send(code)
    with pytest.raises(Refused, match=r"in this course past .* GB, so it was not stored"):
        send(b"c")
    send(b"c", who=world.classmate)
    send(b"c", check=not check)
    spec = Assessment(
        slug="practical",
        title="Practical",
        purpose="exam",
        published=True,
        items=[{"task": "line"}],
    )
    exam = declaring.store(world.course, spec)
    doing.start(exam, world.student)
    send(b"c", exam)
    assert world.student.submissions.count() == 5
