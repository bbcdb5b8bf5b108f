"""What is stored reads back the same on either database, and no character stops a write."""

import json

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.attempts import practice, saving
from courseware.attempts.models import Event
from courseware.bank.models import Variant
from courseware.courses import people
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.cast import REFERENCE

ODD, MENDED = "a\0b\ud800é", "a\ufffdb\ufffdé"


def test_a_variant_keeps_its_order_of_keys_and_every_number(world):
    text = '{"zz": 1e+22, "b": [-0.0, 1.5e-300, NaN, Infinity], "a": "\\u0000"}'
    Variant.objects.update(data=json.loads(text))
    assert json.dumps(Variant.objects.first().data) == text


def test_text_that_a_database_refuses_is_mended_in_writes_and_finds_nothing(world):
    attempt = doing.start(world.quiz, world.student)
    Event.objects.bulk_create([Event(attempt=attempt, what=ODD) for _ in range(2)])
    assert [event.what for event in attempt.events.all()] == [MENDED, MENDED]
    assert not world.course.assessments.filter(slug=f"quiz{ODD}").exists()


def test_an_answer_with_such_text_is_saved_shown_and_handed_in(world, as_):
    attempt = doing.start(world.exam, world.student)
    save = saving.Save(doing.typed(attempt, 4, ODD), 0, writer=ODD * 20)
    assert saving.save_answer(attempt.id, 4, save, timezone.now()).outcome == "saved"
    page = as_(world.student).get(reverse("question", args=[world.course.id, attempt.id, 4]))
    assert MENDED in page.text
    assert doing.hand_in(attempt).waiting


def test_practice_takes_a_long_scope_with_such_text_as_naming_nothing(world):
    with pytest.raises(Refused, match="no practice questions"):
        practice.next_question(world.student, f"unit:{ODD * 50}", timezone.now())


@pytest.mark.parametrize("ending", ["", "raise ValueError(odd)"])
def test_a_submission_with_such_text_gets_its_result(world, as_, ending):
    code = f"odd = {ODD!a}\nimport os\nos.write(1, b'x\\0y\\xed\\xa0\\x80')\n{ending}\n".encode()
    submission = doing.submit(world.lab, world.student, code + REFERENCE, name=f"{ODD * 99}.py")
    assert submission.state == ("error" if ending else "scored")
    page = as_(world.student).get(reverse("submission", args=[world.course.id, submission.id]))
    assert page.status_code == 200


@pytest.mark.parametrize("count", [-1, 2**31])
def test_a_count_that_no_column_holds_is_refused(world, count):
    attempt = doing.start(world.quiz, world.student)
    for save in (saving.Save({}, count), saving.Save({}, 0, "page", count)):
        with pytest.raises(Refused, match="from 0 to 999,999,999"):
            saving.save_answer(attempt.id, 1, save, timezone.now())


def test_a_class_is_listed_alphabetically_whatever_the_case_or_accent(world):
    names = ["Classmate", "de Prefix", "Ébauche", "Example", "Student", "Zed"]
    added = [name for name in names[::-1] if name not in ("Classmate", "Student")]
    users = [cast.account(f"added{n}", last_name=name) for n, name in enumerate(added)]
    people.enrol(world.course, users)
    assert [each.user.last_name for each in people.students(world.course)] == names
