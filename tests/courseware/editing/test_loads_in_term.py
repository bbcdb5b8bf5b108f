"""A folder, from the command line or a zip, changes no mark and cuts no attempt short."""

from argparse import Namespace
from dataclasses import replace
from datetime import timedelta
from shutil import copytree

import pytest
from django.utils import timezone

from courseware.assessments import loading
from courseware.config import bootstrap
from courseware.config.commands import load as command
from courseware.editing import updating
from courseware.refusal import Refused
from grader.authoring.assessment import Item
from grader.authoring.export import export_course
from grader.authoring.folder import load_course
from tests.courseware import doing
from tests.courseware.cast import FOLDER, STARTER


@pytest.fixture
def heldout_load(world, tmp_path, monkeypatch, capsys):
    """Change a copy of the folder, and return what the command prints."""
    monkeypatch.setattr(bootstrap, "start_django", lambda: None)
    monkeypatch.setattr(bootstrap, "migrate", lambda: None)
    folder = copytree(FOLDER, tmp_path / "course")

    def load(name, old, new):
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))
        into = {"course": world.course.id, "instructor": None}
        command.run(Namespace(folder=folder, overwrite=True, yes=True, **into))
        return capsys.readouterr().out

    return load


def changed(slug, **changes):
    folder = load_course(FOLDER)
    specs = (s.model_copy(update=changes) if s.slug == slug else s for s in folder.assessments)
    return replace(folder, assessments=tuple(specs))


def without_the_exam():
    folder = load_course(FOLDER)
    return replace(
        folder,
        assessments=tuple(each for each in folder.assessments if each.slug != "exam"),
        questions=tuple(each for each in folder.questions if each.slug != "why-a-baseline"),
    )


def load(world, folder):
    found = updating.plan(world.course, folder)
    updating.apply(world.course, found)
    return found.changes


def test_the_command_cannot_rescale_marks(world, heldout_load):
    doing.sit(world.quiz, world.student, {1: None})
    with pytest.raises(Refused, match="would change their marks"):
        heldout_load("assessments/quiz.toml", "points = 2", "points = 6")
    assert doing.cell(world.quiz, world.student).mark == 1


def test_work_started_after_the_preview_is_protected_too(world):
    found = updating.plan(world.course, changed("quiz", items=(Item(question="two-thirds"),)))
    doing.start(world.quiz, world.student)
    with pytest.raises(Refused, match="would change their marks"):
        updating.apply(world.course, found)
    assert doing.fresh(world.quiz).points == 4


def test_the_command_cannot_switch_the_ladder_after_closing(world, heldout_load):
    doing.submit(world.lab, world.student, STARTER, grade=False)
    doing.set_rules(world, world.lab, closes=timezone.now() - timedelta(hours=1))
    with pytest.raises(Refused, match="after closing"):
        heldout_load("assessments/lab.toml", "published", "ladder = true\npublished")


@pytest.mark.parametrize(
    ("slug", "change"),
    [
        ("exam", {"minutes": 6}),
        ("exam", {"published": False}),
        ("exam", {"closes": timedelta(minutes=30)}),
        ("quiz", {"minutes": 600}),
        ("quiz", {"closes": timedelta(days=-1)}),
    ],
)
def test_a_load_never_cuts_an_attempt_short(world, slug, change):
    attempt = doing.start(getattr(world, slug), world.student)
    change = {k: timezone.now() + v if k == "closes" else v for k, v in change.items()}
    with pytest.raises(Refused, match="cut them short"):
        load(world, changed(slug, **change))
    doing.hand_in(attempt)
    assert load(world, changed(slug, **change)) == [
        f"Change assessment {slug}: {k}" for k in change
    ]


def test_attempts_keep_their_questions_and_follow_a_time_that_harms_nobody(world, heldout_load):
    exam, quiz = (doing.start(work, world.student) for work in (world.exam, world.quiz))
    dealt = list(exam.slots.values())
    heldout_load("assessments/exam.toml", "minutes = 60", "minutes = 90")
    heldout_load(
        "assessments/exam.toml", '{ question = "two-thirds" }', '{ topics = ["baselines"] }'
    )
    heldout_load("assessments/quiz.toml", "attempts", "closes = 2100-01-01T00:00:00Z\nattempts")
    exam.refresh_from_db()
    quiz.refresh_from_db()
    assert list(exam.slots.values()) == dealt
    assert (round((exam.deadline - exam.started).total_seconds()), quiz.deadline.year) == (
        5400,
        2100,
    )


def test_an_exams_task_is_not_changed_under_its_candidates(world, heldout_load):
    world.exam.items.create(task=world.task, points=5)
    doing.start(world.exam, world.student)
    with pytest.raises(Refused, match="change its task"):
        heldout_load("tasks/line/task.toml", "mse", "mae")


def test_started_work_that_leaves_the_folder_keeps_its_marks_and_questions(world):
    doing.sit(world.exam, world.student, {1: None})
    assert "Keep assessment exam: students have started it" in load(world, without_the_exam())
    assert doing.fresh(world.exam).published
    assert doing.start(world.exam, world.classmate).slots.count() == 4


def test_what_a_load_hid_comes_back_with_its_folder(world):
    assert "Hide assessment exam" in load(world, without_the_exam())
    load(world, load_course(FOLDER))
    assert doing.start(world.exam, world.student).slots.count() == 4


def test_what_was_published_again_in_the_browser_is_not_hidden_again(world):
    folder = replace(without_the_exam(), questions=load_course(FOLDER).questions)
    load(world, folder)
    doing.set_rules(world, world.exam)
    assert load(world, folder) == ["Keep assessment exam: it was published in the browser"]
    assert doing.fresh(world.exam).published


def test_a_hidden_draw_from_retired_questions_is_left_out_of_an_export(world, tmp_path):
    load(world, changed("exam", items=(Item(topics=("baselines",), count=3),)))
    load(world, without_the_exam())
    export_course(loading.authored_course(world.course), tmp_path / "out")
    assert [each.slug for each in load_course(tmp_path / "out").assessments] == ["lab", "quiz"]


@pytest.mark.parametrize(
    ("name", "old"), [("questions/fixed.toml", "Divide two"), ("note.md", "")], ids=["key", "note"]
)
def test_the_command_refuses_a_slip_that_validation_would(heldout_load, name, old):
    with pytest.raises(Refused, match=f"Nothing was loaded.\n.*{name}"):
        heldout_load(f"units/01-sums/{name}", old, r"\\(" if old else r"\(")


def test_the_command_says_when_it_ran_no_generator(heldout_load):
    assert "not run" not in heldout_load("assessments/quiz.toml", "attempts = 2", "attempts = 3")
    assert "not run" in heldout_load("units/01-sums/questions/add_two.py", "What is", "Work out")


def test_what_a_load_hid_cannot_be_published_without_its_questions(world):
    load(world, without_the_exam())
    with pytest.raises(Refused, match='no question "why-a-baseline"'):
        doing.set_rules(world, world.exam)
    assert not doing.fresh(world.exam).published
