"""Edits at the same moment as other changes, on connections of their own."""

from dataclasses import replace
from functools import partial

import pytest

from courseware.courses.models import Course
from courseware.editing import updating
from courseware.teach.forms.courses import CourseForm
from grader.authoring.folder import load_course
from tests.courseware import cast, doing
from tests.courseware.marking.scenes import url
from tests.courseware.racing import overlap


@pytest.mark.django_db(transaction=True)
def test_a_folder_cannot_change_the_worth_of_a_quiz_that_is_just_being_started(world):
    folder = load_course(cast.FOLDER)
    shorter = (
        spec.model_copy(update={"items": spec.items[:1]}) if spec.slug == "quiz" else spec
        for spec in folder.assessments
    )
    found = updating.plan(world.course, replace(folder, assessments=tuple(shorter)))
    start = partial(doing.start, world.quiz, world.student)
    overlap(start, partial(updating.apply, world.course, found))
    assert doing.fresh(world.quiz).points == 4


def test_saving_the_settings_keeps_a_scheme_that_was_saved_meanwhile(world, as_, monkeypatch):
    def meanwhile(form):
        Course.objects.update(scheme={"pass_at": "40"})

    monkeypatch.setattr(CourseForm, "clean", meanwhile)
    as_(world.instructor).post(url(world, "teach:settings"), {"title": "New", "time_zone": "UTC"})
    world.course.refresh_from_db()
    assert (world.course.title, world.course.scheme) == ("New", {"pass_at": "40"})
