from datetime import timedelta
from fractions import Fraction

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.attempts import saving
from courseware.attempts.models import Answer
from courseware.refusal import Refused
from grader import questions
from tests.courseware import doing

NUMBER = 2  # the position of "what is two thirds?"


@pytest.fixture
def attempt(world):
    return doing.start(world.exam, world.student)


def save(attempt, text, replaces, writer="", sequence=0):
    sent = saving.Save(doing.typed(attempt, NUMBER, text), replaces, writer, sequence)
    return saving.save_answer(attempt.id, NUMBER, sent, timezone.now()).outcome


def standing(attempt):
    return list(attempt.slots.get(position=NUMBER).raw.values())


def test_a_second_tab_cannot_overwrite_a_newer_answer_but_its_save_is_stored(attempt):
    assert save(attempt, "1", 0, "first", 1) == "saved"
    assert save(attempt, "2", 0, "second", 1) == "conflict"
    assert standing(attempt) == ["1"]
    assert [list(a.raw.values()) for a in Answer.objects.all()] == [["1"], ["2"]]
    assert save(attempt, "2", 1, "second", 2) == "saved"
    assert save(attempt, "3", 1, "first", 2) == "conflict"


def test_a_slow_request_does_not_overwrite_the_same_pages_later_one(attempt):
    assert save(attempt, "later", 0, "page", 2) == "unreadable"
    assert save(attempt, "1", 0, "page", 1) == "conflict"
    assert standing(attempt) == ["later"]


def test_a_page_that_missed_a_reply_can_still_save_and_a_repeat_changes_nothing(attempt):
    save(attempt, "1", 0, "page", 1)
    assert save(attempt, "2", 0, "page", 2) == "saved"
    assert save(attempt, "2", 0, "page", 2) == "saved"
    assert attempt.slots.get(position=NUMBER).revision == 2
    assert Answer.objects.count() == 2


def test_an_attempt_keeps_only_so_many_saves_that_do_not_stand(attempt, monkeypatch):
    monkeypatch.setattr(saving, "MAX_HELD_BACK", 2)
    assert [save(attempt, text, 0) for text in "123"] == ["saved", "conflict", "conflict"]
    with pytest.raises(Refused, match="at most 2 such saves"):
        save(attempt, "4", 0)
    assert save(attempt, "5", 1) == "saved"
    doing.hand_in(attempt)
    with pytest.raises(Refused, match="not stored"):
        doing.answer(attempt, 1)
    assert Answer.objects.count() == 4


def test_a_request_in_flight_at_the_deadline_counts_and_a_later_one_waits_for_staff(
    world, attempt, time_machine
):
    time_machine.move_to(attempt.deadline + timedelta(seconds=9), tick=False)
    assert save(attempt, "0.5", 0) == "saved"
    time_machine.move_to(attempt.deadline + timedelta(seconds=11), tick=False)
    assert save(attempt, "0.667", 1) == "late"
    assert doing.cell(world.exam, world.student).earned == 0

    saving.accept(world.assistant, Answer.objects.get(outcome="late"), "No network", timezone.now())
    assert doing.cell(world.exam, world.student).earned == 1
    assert world.course.audit.first().why == "No network"


def test_a_save_after_handing_in_is_stored_unmarked(attempt):
    doing.hand_in(attempt)
    assert save(attempt, "0.667", 0) == "late"
    assert standing(attempt) == []


@pytest.mark.parametrize("text", ["nan", "inf", "1,250", "about two"])
def test_an_unreadable_answer_is_kept_and_stops_the_hand_in_at_no_cost(world, attempt, text):
    assert save(attempt, text, 0) == "unreadable"
    with pytest.raises(Refused, match="question 2 can't be read"):
        doing.hand_in(attempt)
    assert standing(attempt) == [text]
    assert doing.cell(world.exam, world.student).state == "under_way"


@pytest.mark.parametrize("text", ["0.667", ".667", "0,667", "2/3", "66.7%", "6.67e-1", " 0.667 "])
def test_a_number_earns_its_mark_however_it_is_typed(world, text):
    assert doing.sit(world.quiz, world.student, {NUMBER: text}).share == Fraction(1, 4)


def test_negative_marking_takes_from_wrong_answers_only_and_never_below_nothing(world):
    doing.set_rules(world, world.quiz, wrong_penalty="0.25", attempts=None)
    assert doing.sit(world.quiz, world.student, {2: "5", 3: None}).share == Fraction(7, 16)
    assert doing.sit(world.quiz, world.student, {3: None}).share == Fraction(1, 2)
    assert doing.sit(world.quiz, world.student, {2: "5"}).share == 0


def test_stored_answers_cannot_be_changed_or_deleted(attempt):
    save(attempt, "1", 0)
    for change in (Answer.save, Answer.delete):
        with pytest.raises(TypeError, match="never"):
            change(Answer.objects.get())


def test_an_answer_over_the_limit_is_refused_with_the_limit(attempt):
    with pytest.raises(Refused, match="400,000 characters"):
        save(attempt, "1" * (questions.MAX_ANSWER + 1), 0)


def test_an_answer_stays_text_on_every_page_that_shows_it(world, attempt, as_):
    doing.answer(attempt, 4, "</textarea><script>alert(1)</script>")
    pages = [as_(world.student).get(reverse("question", args=[world.course.id, attempt.id, 4]))]
    pages += [
        as_(world.instructor).get(reverse("teach:attempt", args=[world.course.id, attempt.id]))
    ]
    for page in pages:
        assert "&lt;script&gt;alert(1)" in page.text
        assert "<script>alert" not in page.text


def test_a_question_page_makes_at_most_six_queries(world, as_, django_assert_max_num_queries):
    for work in (world.quiz, world.exam):
        client, attempt = as_(world.student), doing.start(work, world.student)
        url = reverse("question", args=[world.course.id, attempt.id, 2])
        client.get(url)
        with django_assert_max_num_queries(6):
            page = client.get(url).text
        assert '<span class="math">a&lt;b</span>' in page
        assert not any(secret in page for secret in ("0.66", "Divide two", "one third"))
