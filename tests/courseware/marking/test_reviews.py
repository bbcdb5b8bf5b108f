import pytest
from django.utils import timezone

from courseware.marking import reviews
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import url, words


def offered(assessment, student):
    return [s.label for s in reviews.subjects(doing.fresh(assessment), student, timezone.now())]


def ask(world, key="whole"):
    return reviews.ask(doing.fresh(world.quiz), world.student, key, "Why?", timezone.now())


def test_only_marks_that_the_student_can_see_can_be_reviewed(world, as_):
    slot = scenes.essay(world, world.student)
    assert offered(world.exam, world.student) == []
    sent = {"about": f"slot-{slot.id}", "message": "Too low"}
    refused = as_(world.student).post(url(world, "ask_review", "exam"), sent)
    assert "once you can see it" in refused.text
    scenes.mark(as_(world.assistant), scenes.answer_url(world, slot))
    scenes.release(world, world.exam, "marks")
    assert offered(world.exam, world.student) == ["The whole mark"]
    scenes.release(world, world.exam, "keys")
    assert offered(world.exam, world.student)[1:] == [f"Question {n}" for n in (1, 2, 3, 4)]


def test_a_model_task_can_be_reviewed(world):
    doing.submit(world.lab, world.student, cast.STARTER)
    assert offered(world.lab, world.student) == ["The whole mark", f"Model task: {world.task}"]


def test_a_classmates_question_cannot_be_asked_about(world):
    theirs = doing.sit(world.quiz, world.classmate, {}).slots.first()
    doing.sit(world.quiz, world.student, {})
    scenes.release(world, world.quiz, "keys")
    with pytest.raises(Refused, match="once you can see it"):
        ask(world, f"slot-{theirs.id}")


def test_a_request_is_queued_and_its_one_reply_reaches_that_student_alone(world, as_):
    slot = doing.sit(world.quiz, world.student, {2: "0.66"}).slots.get(position=2)
    scenes.release(world, world.quiz, "keys")
    student, assistant = as_(world.student), as_(world.assistant)
    sent = {"about": f"slot-{slot.id}", "message": "<i>I rounded down</i>"}
    student.post(url(world, "ask_review", "quiz"), sent)
    assert "Requests for a review 1 waiting" in words(assistant.get(url(world, "teach:marking")))
    assert "Sums quiz: Question 2" in assistant.get(url(world, "teach:reviews")).text
    address = url(world, "teach:review", world.student.reviews.get().id)
    assert "&lt;i&gt;I rounded down" in assistant.get(address).text

    assistant.post(address, {"reply": "It asked for three decimals."})
    second = as_(world.instructor).post(address, {"reply": "A second opinion"})
    assert "Test Assistant has replied already" in second.text
    assert "A second opinion" in second.text
    assert "three decimals" in student.get(url(world, "reviews")).text
    assert "three decimals" not in as_(world.classmate).get(url(world, "reviews")).text


def test_a_mark_has_one_open_request_at_a_time_and_three_in_all(world):
    doing.sit(world.quiz, world.student, {})
    for _ in range(3):
        review = ask(world)
        with pytest.raises(Refused, match="Wait for the reply"):
            ask(world)
        reviews.reply(world.assistant, review, "It stands.", timezone.now())
    with pytest.raises(Refused, match="at most 3 times"):
        ask(world)
