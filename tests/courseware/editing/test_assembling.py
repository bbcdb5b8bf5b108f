import tomllib

import pytest

from courseware.assessments import declaring, loading
from courseware.attempts.models import Attempt
from courseware.editing import questions
from tests.courseware import doing
from tests.courseware.editing.browsing import edit, fields, send, url, write


@pytest.fixture
def client(world, as_):
    return as_(world.instructor)


def assemble(world, client, typed, *added):
    address, page = url(world, "new_assessment"), None
    for button in added:
        page = send(client, address, {"add": button}, page)
    return send(client, address, {"title": "Mine"} | typed, page)


def test_an_exam_in_sections_is_assembled_and_can_be_sat(world, client):
    typed = {
        "purpose": "exam",
        "items-0-question": "why-a-baseline",
        "items-1-topics": ["adding", "baselines"],
        "items-1-count": "2",
        "items-1-points": "1.5",
        "items-2-section": "2",
        "sections-0-title": "Theory",
        "sections-0-minutes": "10",
        "sections-1-title": "Models",
        "sections-1-minutes": "20",
    }
    assemble(world, client, typed, "items:question", "items:draw", "items:task", *["sections:"] * 2)
    mine = world.course.assessments.get(slug="mine")
    assert (mine.published, mine.points, mine.task_items[0].section) == (False, 5, 1)
    doing.set_rules(world, mine)
    assert doing.start(mine, world.student).slots.count() == 3


def test_a_project_is_assembled_from_criteria(world, client):
    typed = {"purpose": "project", "items-0-criterion": "Clear report", "items-0-points": "20"}
    assemble(world, client, typed | {"items-0-individual": "on"}, "items:criterion")
    (item,) = world.course.assessments.get(slug="mine").items.all()
    assert (item.criterion, item.individual, item.points) == ("Clear report", True, 20)
    assert "Clear report" in client.get(url(world, "rehearse", "mine")).text
    item.assessment.scorecards.create(student=world.student, marker=world.instructor)
    reworded = send(client, url(world, "assemble", "mine"), {"items-0-criterion": "Report"})
    assert "change their marks" in reworded.text


@pytest.mark.parametrize(
    ("typed", "added", "told"),
    [
        ({"items-0-topics": "adding", "items-0-count": "2"}, "draw", "Item 1: it draws 2, but"),
        ({"items-0-question": "best-constant"}, "question", "homework takes questions whose use"),
        ({"items-0-question": "nothing"}, "question", "the course has no question"),
        ({"items-0-criterion": "Style"}, "criterion", "are all criteria"),
    ],
)
def test_what_cannot_be_met_is_refused_and_kept_on_the_page(world, client, typed, added, told):
    page = assemble(world, client, typed, f"items:{added}")
    assert told in page.text
    assert all(fields(page)[name] == [value] for name, value in typed.items())
    assert not world.course.assessments.filter(slug="mine").exists()


def test_saving_the_items_keeps_rules_set_meanwhile_but_not_another_s_items(world, client):
    address = url(world, "assemble", "quiz")
    opened, before = client.get(address), declaring.declaration(world.quiz)
    doing.set_rules(world, world.quiz, attempts=7)
    send(client, address, {"title": "First"}, opened)
    assert "Somebody saved" in send(client, address, {"title": "Second"}, opened).text
    after = declaring.declaration(doing.fresh(world.quiz))
    assert after == before.model_copy(update={"title": "First", "attempts": 7})


def test_once_started_questions_can_be_swapped_but_no_mark_changes(world, client):
    doing.sit(world.quiz, world.student, {1: None})
    address = url(world, "assemble", "quiz")
    assert "change their marks" in send(client, address, {"items-0-points": "9"}).text
    assert "Hide it instead" in send(client, address, {"retire": ""}).text
    assert send(client, address, {"items-0-question": write(world, "New")}).status_code == 302
    assert doing.cell(world.quiz, world.student).mark == 1


def test_an_unpublished_exam_is_viewed_and_answered_without_an_attempt(world, client):
    world.course.assessments.update(published=False)
    address = url(world, "rehearse", "exam")
    page = client.get(address)
    assert "Why compare a model" in page.text
    assert "Divide two by three" not in page.text
    name = next(name for name in fields(page) if name.startswith("a-"))
    assert "One third" in client.post(address, {"check": "2", name: "0.333"}).text
    assert not Attempt.objects.exists()


def test_graded_work_warns_of_a_bundled_key_until_the_question_is_reworded(world, client):
    file = min(loading.BUNDLED.glob("units/*/questions/*.toml"))
    prompt = tomllib.loads(file.read_text())["question"][0]["prompt"]
    made = questions.fixed_content({"kind": "true-false", "prompt": prompt, "answer": True}, {})
    address = url(world, "assessment", "quiz")
    assert "Public keys" not in client.get(address).text
    slug = questions.save(world.instructor, "", "", "adding", "graded", made)
    assert "Public keys" in client.get(address).text
    edit(world, slug, prompt="My own claim")
    assert "Public keys" not in client.get(address).text
