from fractions import Fraction

from django.utils import timezone

from courseware.gradebook.cells import State
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from courseware.marking import overrides
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import answer_url, as_drawn, essay, filled, mark, url, words


class Editor:
    def __init__(self, world, client, slot):
        rubric = scenes.rubric_of(slot)
        self.client, self.address = client, url(world, "teach:rubric", rubric.id)
        self.first, self.second = (item.id for item in rubric.items.all()[:2])
        self.data = as_drawn(client.get(self.address).context["form"])

    def send(self, changes):
        self.data |= changes
        page = self.client.post(self.address, self.data)
        self.data["previewed"] = page.context["previewed"] if page.status_code == 200 else ""
        return page

    def apply(self, changes):
        self.send(changes)
        return self.send({})


def earned(world, *students):
    return [doing.cell(world.exam, student).earned for student in students]


def test_a_change_is_previewed_then_reaches_everyone_with_that_tick(world, as_):
    client, third = as_(world.assistant), cast.enrol(world.course, "third")
    for student, ticks in ((world.student, [0]), (world.classmate, [0, 1]), (third, [1])):
        slot = essay(world, student)
        mark(client, answer_url(world, slot), ticks)
    editor = Editor(world, client, slot)
    preview = editor.send({f"points-{editor.first}": "5", "why": "It is the main idea"})
    assert "reaches 2 marked answers: 1 up, 0 down" in words(preview)
    assert earned(world, world.student, world.classmate, third) == [4, 6, 2]
    editor.send({})
    assert earned(world, world.student, world.classmate, third) == [5, 6, 2]
    assert world.course.audit.first().why == "It is the main idea"


def test_an_edit_after_the_preview_is_previewed_again(world, as_):
    client, slot = as_(world.assistant), essay(world, world.student)
    mark(client, answer_url(world, slot), [0])
    editor = Editor(world, client, slot)
    editor.send({f"points-{editor.first}": "5"})
    assert "0 up, 1 down" in words(editor.send({f"points-{editor.first}": "1"}))
    assert earned(world, world.student) == [4]


def test_items_can_be_removed_and_deductions_added(world, as_):
    client, slot = as_(world.assistant), essay(world, world.student)
    mark(client, answer_url(world, slot), [0, 1])
    editor = Editor(world, client, slot)
    editor.apply({f"text-{editor.second}": "", "text-new0": "Rambles", "points-new0": "-1.5"})
    assert earned(world, world.student) == [4]
    mark(client, answer_url(world, slot), [0, 1])
    assert earned(world, world.student) == [2.5]
    assert "less than the full points" in client.get(scenes.pile_url(world)).text


def test_thirds_survive_a_change_of_wording(world, as_):
    world.exam.items.filter(points=6).update(points=1)
    client, slot = as_(world.assistant), essay(world, world.student)
    mark(client, answer_url(world, slot), [1])
    editor = Editor(world, client, slot)
    assert editor.data[f"points-{editor.second}"] == "0.3333"
    editor.apply({f"text-{editor.second}": "Names the mean"})
    assert earned(world, world.student) == [Fraction(1, 3)]
    assert "Names the mean" in client.get(answer_url(world, slot)).text


def test_a_question_worth_nothing_can_still_be_marked(world, as_):
    world.exam.items.filter(points=6).update(points=0)
    mark(
        as_(world.assistant), answer_url(world, essay(world, world.student)), [0], adjustment="0.1"
    )
    assert doing.cell(world.exam, world.student).state is State.MARKED


def test_many_marks_wait_for_the_worker_and_overrides_survive(world, as_):
    client, students = as_(world.assistant), [cast.enrol(world.course, f"s{n}") for n in range(12)]
    for student in students:
        slot = essay(world, student)
        mark(client, answer_url(world, slot), [0])
    overrides.set_points(world.instructor, slot, Fraction(1), "None", "Copied", timezone.now())
    editor = Editor(world, client, slot)
    editor.apply({f"points-{editor.first}": "3"})
    assert doing.cell(world.exam, students[0]).state is State.WAITING
    assert "12 to go" in client.get(scenes.pile_url(world)).text
    Job.objects.filter(finished=None).update(state="failed", finished=timezone.now())
    assert "Try again" in client.get(scenes.pile_url(world)).text
    client.post(scenes.pile_url(world), {"resume": ""})
    drain()
    assert earned(world, *students) == [3] * 11 + [1]
    assert {doing.cell(world.exam, student).state for student in students} == {State.MARKED}


def test_forms_drawn_before_a_change_of_the_rubric_are_refused(world, as_):
    slot, client = essay(world, world.student), as_(world.assistant)
    marking, slow = client.get(answer_url(world, slot)), Editor(world, client, slot)
    Editor(world, as_(world.instructor), slot).send({f"points-{slow.first}": "3"})
    refused = slow.send({"text-new0": "My new item"})
    assert "Somebody else has changed this rubric" in refused.text
    assert "My new item" in refused.text
    assert "The rubric has changed" in client.post(answer_url(world, slot), filled(marking)).text


def test_a_comment_kept_while_the_rubric_was_being_edited_stays(world, as_):
    slot, client = essay(world, world.student), as_(world.assistant)
    editor = Editor(world, as_(world.instructor), slot)
    mark(client, answer_url(world, slot), comment="Too short", reuse="on")
    editor.send({"text-new0": "Gives an example", "points-new0": "1"})
    texts = [item.text for item in scenes.rubric_of(slot).items.all()]
    assert texts[2:] == ["Too short", "Gives an example"]


def test_an_override_needs_a_reason_and_can_be_taken_back(world, as_):
    slot = doing.sit(world.quiz, world.student, {1: None, 2: "9"}).slots.get(position=2)
    client, address = as_(world.assistant), url(world, "teach:override_slot", slot.id)
    for bad in ({"points": "0.5", "why": ""}, {"points": "2", "why": "Too many"}):
        assert client.post(address, {"seen": "None"} | bad).context["form"].errors
    client.post(address, {"seen": "None", "points": "0.5", "why": "A slip of the pen"})
    assert doing.cell(world.quiz, world.student).earned == 1.5
    assert world.course.audit.first().why == "A slip of the pen"

    stale = as_(world.instructor).post(address, {"seen": "None", "points": "1", "why": "Mine"})
    assert "Somebody else has just changed" in stale.text
    assert doing.cell(world.quiz, world.student).earned == 1.5
    client.post(address, as_drawn(stale.context["form"]) | {"points": ""})
    assert doing.cell(world.quiz, world.student).earned == 1


def test_an_overridden_open_answer_waits_again_when_that_is_taken_back(world):
    slot, now = essay(world, world.student), timezone.now()
    overrides.set_points(world.instructor, slot, Fraction(3), "None", "An oral answer", now)
    assert scenes.take(world, world.assistant) is None
    overrides.set_points(world.instructor, slot, None, "3", "The wrong student", now)
    assert scenes.take(world, world.assistant).slot_id == slot.id
