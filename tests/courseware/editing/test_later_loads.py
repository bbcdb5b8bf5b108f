"""An edit in the browser is never silently lost to a folder."""

from dataclasses import replace

import pytest

from courseware.assessments import loading
from courseware.bank import versions
from courseware.editing import assembling, questions, units
from courseware.refusal import Refused
from grader.authoring.folder import load_course
from tests.courseware import doing
from tests.courseware.cast import FOLDER
from tests.courseware.editing.browsing import content, edit, send, url, write


@pytest.fixture
def folder():
    return load_course(FOLDER)


def load(world, folder, **options):
    found = loading.plan(world.course, folder, **options)
    loading.apply(world.course, found)
    return found.changes


def reworded(folder, slug, prompt):
    changed = (
        replace(q, content=q.content | {"prompt": prompt}) if q.slug == slug else q
        for q in folder.questions
    )
    return replace(folder, questions=tuple(changed))


def test_the_same_folder_changes_nothing(world, folder):
    assert load(world, folder) == []


def test_an_edit_is_kept_and_reported_at_every_load_until_it_is_overwritten(world, folder):
    edit(world, "two-thirds", prompt="Mine")
    for each in (folder, *[reworded(folder, "two-thirds", "Theirs")] * 2):
        assert load(world, each) == ["Keep question two-thirds: it was edited in the browser"]
        assert content(world.course, "two-thirds")["prompt"] == "Mine"
    load(world, reworded(folder, "two-thirds", "Theirs"), overwrite=True)
    assert content(world.course, "two-thirds")["prompt"] == "Theirs"


def test_a_folder_that_has_taken_up_an_edit_can_change_it_again(world, folder):
    edit(world, "two-thirds", prompt="Mine")
    load(world, loading.authored_course(world.course))
    assert load(world, reworded(folder, "two-thirds", "Next")) == ["Change question two-thirds"]


def test_what_was_made_retired_or_deleted_in_the_browser_stays_so(world, folder):
    slug = write(world, "A new claim")
    row = world.course.questions.get(slug="best-constant")
    questions.retire(world.instructor, row.slug, questions.stamp(row))
    assembling.delete(world.instructor, "exam", assembling.stamp(world.exam))
    for _ in range(2):
        assert sorted(load(world, folder)) == [
            "Keep assessment exam: it was deleted in the browser",
            f"Keep question {slug}: it was made in the browser",
            "Keep question best-constant: it was retired in the browser",
        ]
    assert {row.slug for row in questions.search(world.course)} & {slug, row.slug} == {slug}


def test_an_edited_note_and_task_are_kept(world, folder, as_):
    send(as_(world.instructor), url(world, "unit", "sums"), {"note": "Mine"})
    task = replace(folder.tasks[0], files={**folder.tasks[0].files, "prompt.md": b"Mine"})
    versions.store_task_files(task)
    mine = versions.switch_task(world.course, task)
    assert load(world, folder) == [
        "Keep unit sums: it was edited in the browser",
        "Keep task line: it was edited in the browser",
    ]
    assert (world.course.units.get().note, world.course.tasks.get().latest) == ("Mine", mine)


def test_a_kept_question_keeps_the_unit_and_topic_that_the_folder_drops(world, folder):
    slug = write(world, "A new claim")
    load(world, replace(folder, units=(), questions=(), assessments=()))
    assert world.course.units.get(retired=False).topics == [["baselines", "Baselines"]]
    assert [row.slug for row in questions.search(world.course)] == [slug]


def test_a_kept_question_follows_its_topic_to_a_renamed_unit(world, folder):
    slug = write(world, "A new claim")
    renamed = replace(
        folder,
        units=(replace(folder.units[0], slug="totals"),),
        questions=tuple(replace(q, unit="totals") for q in folder.questions),
        assessments=tuple(a.model_copy(update={"unit": None}) for a in folder.assessments),
    )
    load(world, renamed)
    assert world.course.questions.get(slug=slug).latest.unit == "totals"
    assert [unit.slug for unit in world.course.units.filter(retired=False)] == ["totals"]


def test_a_unit_made_in_the_browser_gives_its_number_to_the_folder_s(world, folder):
    units.save(world.instructor, "", "", units.Draft(2, "Mine", "", [], {}))
    second = replace(folder.units[0], slug="theirs", number=2, topics={})
    load(world, replace(folder, units=(*folder.units, second)))
    assert [(u.slug, u.number) for u in world.course.units.all()][1:] == [
        ("theirs", 2),
        ("mine", 3),
    ]


def test_an_assessment_made_in_the_browser_keeps_a_question_the_folder_drops(world, folder, as_):
    typed = {"title": "Mine", "purpose": "practice"}
    send(as_(world.instructor), url(world, "new_assessment") + "?question=best-constant", typed)
    fewer = tuple(q for q in folder.questions if q.slug != "best-constant")
    changes = load(world, replace(folder, questions=fewer))
    assert changes == ["Keep question best-constant: the assessment mine uses it"]
    assert load(world, replace(folder, questions=fewer)) == changes
    mine = world.course.assessments.get(slug="mine")
    doing.set_rules(world, mine)
    assert doing.start(mine, world.student).slots.count() == 1


def test_an_edit_between_the_plan_and_the_load_stops_the_load(world, folder):
    found = loading.plan(world.course, reworded(folder, "two-thirds", "Theirs"))
    edit(world, "two-thirds", prompt="Mine")
    with pytest.raises(Refused, match="meanwhile"):
        loading.apply(world.course, found)
    assert content(world.course, "two-thirds")["prompt"] == "Mine"


def test_a_switch_takes_its_own_version_though_a_newer_one_is_staged(world, folder):
    ours, _ = (
        versions.stage_questions(world.course, reworded(folder, "two-thirds", text).questions)
        for text in ("Ours", "Abandoned")
    )
    versions.switch_questions(ours)
    assert content(world.course, "two-thirds")["prompt"] == "Ours"
