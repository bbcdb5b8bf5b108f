import shutil

import pytest
from django.utils import timezone

from courseware.assessments import loading
from courseware.courses import people
from courseware.grading.submitting import unready_because
from courseware.jobs.runner import drain
from grader.authoring.export import export_course
from grader.authoring.folder import load_course
from grader.sandbox import Sandbox, Unavailable
from tests.courseware import doing
from tests.courseware.cast import FOLDER, STARTER

FIXED, GENERATOR = "units/01-sums/questions/fixed.toml", "units/01-sums/questions/add_two.py"


@pytest.fixture
def edit(world, tmp_path):
    """Change a copy of the folder, load it, and return the plan's changes."""
    folder = shutil.copytree(FOLDER, tmp_path / "course")

    def load(name, old, new):
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))
        plan = loading.plan(world.course, load_course(folder))
        loading.apply(world.course, plan)
        return plan.changes

    return load


def new_course(world, trusted=False):
    course = people.create_course(world.instructor.user, "Next term").course
    loading.apply(course, loading.plan(course, load_course(FOLDER)), trusted)
    drain()
    return course


def test_loading_the_same_folder_again_changes_nothing(world):
    assert loading.plan(world.course, load_course(FOLDER)).changes == []


def test_a_changed_question_is_a_new_version_and_leaves_an_attempt_under_way_alone(world, edit):
    under_way = doing.start(world.quiz, world.student)
    assert edit(
        FIXED, "what is two thirds?'\nanswer = 0.66666667", "what is a half?'\nanswer = 0.5"
    ) == ["Change question two-thirds"]
    assert doing.answer(under_way, 2, "0.667").slot.credit == 1
    assert doing.answer(doing.start(world.quiz, world.classmate), 2, "0.5").slot.credit == 1


def test_a_changed_generator_takes_over_only_once_it_has_variants(world, edit):
    edit(GENERATOR, "What is", "Work out")
    assert "What is" in doing.start(world.quiz, world.student).slots.last().variant.data["prompt"]
    drain()
    assert (
        "Work out" in doing.start(world.quiz, world.classmate).slots.last().variant.data["prompt"]
    )


def test_a_broken_generator_is_reported_and_the_old_one_goes_on(world, edit):
    edit(GENERATOR, "a + b,", "a / 0,")
    drain()
    assert "ZeroDivisionError" in world.course.questions.get(slug="add-two").latest.error
    assert doing.start(world.quiz, world.student).slots.count() == 3


def test_a_load_keeps_dates_that_were_set_in_the_browser(world, edit):
    closes = timezone.now().replace(year=2040)
    doing.set_rules(world, world.quiz, closes=closes)
    edit("assessments/quiz.toml", "attempts = 2", "attempts = 3")
    policy = doing.fresh(world.quiz).policy
    assert (policy.closes, policy.attempts) == (closes, 3)


def test_a_new_prompt_goes_live_but_a_new_metric_waits_once_there_are_marks(world, edit):
    doing.submit(world.lab, world.student, STARTER)
    for change, live in [
        (("prompt.md", "Predict", "Estimate"), True),
        (("task.toml", "mse", "mae"), False),
    ]:
        edit(f"tasks/line/{change[0]}", *change[1:])
        drain()
        world.task.refresh_from_db()
        assert (world.task.current == world.task.latest) is live


def test_a_course_exports_to_a_folder_that_loads_as_the_same_course(world, tmp_path):
    export_course(loading.authored_course(world.course), tmp_path / "out")
    assert load_course(tmp_path / "out") == load_course(FOLDER)


def test_two_courses_from_one_folder_have_different_data_and_variants(world):
    other = new_course(world)
    assert (
        other.tasks.get().current.downloads["train.csv"]
        != world.task.current.downloads["train.csv"]
    )
    ours, theirs = (c.questions.get(slug="add-two").current.variants for c in (world.course, other))
    assert set(ours.values_list("seed")).isdisjoint(theirs.values_list("seed"))


@pytest.mark.parametrize("trusted", [True, False])
def test_with_no_sandbox_tasks_say_why_and_only_the_operators_generators_run(
    world, monkeypatch, trusted
):
    def refuse(*arguments, **options):
        raise Unavailable("This kernel has neither Landlock nor user namespaces.")

    monkeypatch.setattr(Sandbox, "fork", refuse)
    course = new_course(world, trusted)
    assert "neither Landlock" in unready_because(course.tasks.get())
    assert (course.questions.get(slug="add-two").current is not None) is trusted
