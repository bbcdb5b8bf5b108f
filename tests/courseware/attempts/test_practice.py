import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.attempts import mastery, practice, scheduling
from courseware.bank.models import Variant
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader import questions
from tests.courseware import cast, doing


def deal(world, scope):
    return practice.next_question(world.student, scope, timezone.now())


def right(dealt):
    return questions.solution(dealt.variant.parsed, dealt.seed).raw


def slug(dealt):
    return dealt.variant.version.question.slug


def test_practice_never_runs_out_of_fresh_numbers(world):
    prompts = set()
    for _ in range(30):
        prompts.add(deal(world, "topic:adding").variant.data["prompt"])
        drain()
    assert len(prompts) == 30


def test_practice_shows_no_graded_or_exam_question_and_no_graded_variant(world):
    for n in range(30):
        cast.enrol(world.course, f"student{n}")
    drain()
    dealt = [deal(world, "unit:sums") for _ in range(40)]
    graded = {v.data["prompt"] for v in Variant.objects.filter(pool="graded")}
    assert len(graded) > 30
    assert set(map(slug, dealt)) == {"add-two", "best-constant"}
    assert graded.isdisjoint(each.variant.data["prompt"] for each in dealt)


def test_a_wrong_answer_is_named_and_worked_through_in_its_own_numbers(world, as_):
    dealt = deal(world, "topic:adding")
    a, b = map(int, dealt.variant.data["prompt"].removeprefix("What is ").strip("?").split("+"))
    url = reverse("practice_question", args=[world.course.id, dealt.id])
    field = f"a-{next(iter(right(dealt)))}"
    client = as_(world.student)
    assert f"make {a + b}" not in client.post(url, {field: "1,250"}, follow=True).text
    page = client.post(url, {field: str(b - a)}, follow=True).text
    assert "Difference for sum" in page
    assert f"{a} and {b} make {a + b}" in page


def test_reviewing_weak_topics_brings_back_what_was_missed_until_it_is_mastered(world):
    with pytest.raises(Refused, match="no weak topic"):
        deal(world, "weak")
    known, missed = deal(world, "topic:baselines"), deal(world, "topic:adding")
    practice.answer(known, right(known), timezone.now())
    practice.answer(missed, dict.fromkeys(right(missed), "1"), timezone.now())
    for _ in range(4):
        again = deal(world, "weak")
        assert slug(again) == "add-two"
        practice.answer(again, right(again), timezone.now())
    with pytest.raises(Refused, match="no weak topic"):
        deal(world, "weak")


def test_mastery_weighs_the_newest_answer_most():
    history = [mastery.Evidence(1, "t", credit) for credit in (1, 1, 0)]
    assert mastery.mastery(history) == {"t": pytest.approx((0.35 + 0.35 * 0.65) * 0.65)}


def test_mastery_does_not_give_away_an_unreleased_key(world):
    doing.sit(world.quiz, world.student, {1: None})
    assert practice.history(world.student, timezone.now()) == []
    scheduling.set_released(world.instructor, world.quiz, "keys", True)
    assert [seen.credit for seen in practice.history(world.student, timezone.now())] == [1, 0, 0]
