from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.assessments import declaring
from courseware.assessments.models import Sitting
from courseware.assessments.windows import Allowance
from courseware.attempts import ending, outages, scheduling, work
from courseware.attempts.models import Slot
from courseware.attempts.release import Releases
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import cast, doing


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    return lambda **span: time_machine.shift(timedelta(**span))


def later(**span):
    return timezone.now() + timedelta(**span)


def shown(world, assessment, sitting=None):
    assessment = doing.fresh(assessment)
    return Releases(world.course, [assessment], timezone.now()).of(assessment, sitting)


def hold(world, title, starts_in_hours, candidates=()):
    opens = later(hours=starts_in_hours)
    times = {"opens": opens, "closes": opens + timedelta(hours=1)}
    sitting = Sitting(assessment=world.exam, title=title, everyone=not candidates, **times)
    scheduling.save_sitting(world.instructor, sitting, list(candidates), timezone.now())
    return sitting


def test_starting_again_resumes_the_same_paper_with_the_same_clock(world, wait):
    first = doing.start(world.exam, world.student)
    wait(minutes=10)
    again = doing.start(world.exam, world.student)
    assert (again.id, again.deadline) == (first.id, first.deadline)


def test_classmates_get_their_own_numbers(world):
    newcomers = [cast.enrol(world.course, f"student{n}") for n in range(25)]
    drain()
    prompts = {
        doing.start(world.quiz, who).slots.last().variant.data["prompt"] for who in newcomers
    }
    assert len(prompts) == 25


def test_attempts_run_out_and_the_best_or_the_latest_counts(world):
    doing.sit(world.quiz, world.student, {1: None, 3: None})
    doing.sit(world.quiz, world.student, {1: None})
    with pytest.raises(Refused, match="used all your attempts"):
        doing.start(world.quiz, world.student)
    assert doing.cell(world.quiz, world.student).earned == 3
    doing.set_rules(world, world.quiz, counts="latest")
    assert doing.cell(world.quiz, world.student).earned == 1


def test_it_cannot_be_started_early_late_or_without_its_code(world, wait):
    doing.set_rules(
        world, world.quiz, opens=later(hours=1), closes=later(hours=2), access_code="Owl"
    )
    with pytest.raises(Refused, match="not opened"):
        doing.start(world.quiz, world.student, code="owl")
    wait(minutes=61)
    with pytest.raises(Refused, match="access code"):
        doing.start(world.quiz, world.student, code="owls")
    assert doing.start(world.quiz, world.student, code=" OWL ")
    wait(hours=1)
    with pytest.raises(Refused, match="closed"):
        doing.start(world.quiz, world.classmate, code="owl")


def test_at_expiry_what_was_saved_is_marked_with_no_browser_and_no_worker(world, wait):
    attempt = doing.start(world.exam, world.student)
    doing.answer(attempt, 3)
    wait(hours=5)
    assert doing.cell(world.exam, world.student).earned == 2
    attempt.refresh_from_db()
    assert (attempt.ending, attempt.handed_in) == ("expiry", attempt.started + timedelta(hours=1))


def test_time_that_the_server_was_down_is_given_back_and_no_worker_ends_the_attempt(world, wait):
    attempt = doing.start(world.exam, world.student)
    wait(minutes=50)
    outages.Heartbeat.objects.create(id=1, at=timezone.now())
    wait(minutes=30)
    work.expire()
    outages.beat(timezone.now())
    work.expire()
    attempt.refresh_from_db()
    assert (attempt.handed_in, attempt.deadline) == (None, later(minutes=10))
    assert "server was down" in attempt.events.get().what


def test_a_worker_ends_an_overdue_attempt_while_the_server_is_up(world, wait):
    attempt = doing.start(world.exam, world.student)
    wait(minutes=61)
    outages.Heartbeat.objects.create(id=1, at=timezone.now())
    work.expire()
    attempt.refresh_from_db()
    assert attempt.ending == "expiry"


def test_extra_time_and_an_extension_reach_an_attempt_under_way(world, wait):
    attempt = doing.start(world.exam, world.student)
    scheduling.set_extra_time(world.instructor, world.student, Decimal("1.5"), timezone.now())
    extra = Allowance(minutes=10)
    scheduling.extend(world.instructor, world.exam, world.student, extra, "Ill", timezone.now())
    attempt.refresh_from_db()
    assert attempt.deadline == later(minutes=100)


def test_lateness_goes_by_the_last_answer_not_by_the_hand_in(world, wait):
    doing.set_rules(world, world.quiz, closes=later(hours=1), late=[{"days": 2, "penalty": "0.25"}])
    doing.answer(doing.start(world.quiz, world.student), 3)
    wait(days=1)
    doing.sit(world.quiz, world.classmate, {3: None})
    wait(days=2)
    assert doing.cell(world.quiz, world.student).earned == 2
    assert doing.cell(world.quiz, world.classmate).earned == Fraction(3, 2)


def test_a_section_is_out_of_reach_until_it_starts_and_once_it_is_left(world, wait, as_):
    spec = declaring.declaration(world.exam).model_dump()
    spec |= {"minutes": None, "sections": [{"title": t, "minutes": 10} for t in "AB"]}
    spec["items"] = [item | {"section": 1 + n // 2} for n, item in enumerate(spec["items"])]
    declaring.store(world.course, declaring.declared.Assessment(**spec))
    attempt, client = doing.start(world.exam, world.student), as_(world.student)
    paper = reverse("paper", args=[world.course.id, attempt.id])
    assert "Why compare" not in client.get(paper).text
    assert client.get(reverse("question", args=[world.course.id, attempt.id, 4])).status_code == 302
    with pytest.raises(Slot.DoesNotExist):
        doing.answer(attempt, 3)

    for _ in range(2):
        ending.leave_section(attempt.id, 0, timezone.now())
    wait(minutes=1)
    assert "Why compare" in client.get(paper).text
    assert (doing.answer(attempt, 1).outcome, doing.answer(attempt, 3).outcome) == ("late", "saved")


def test_homework_shows_its_mark_at_once_and_its_keys_after_the_last_extension(world, wait, as_):
    doing.set_rules(world, world.quiz, closes=later(hours=1))
    extra = Allowance(closes=later(days=2))
    scheduling.extend(world.instructor, world.quiz, world.classmate, extra, "Ill", timezone.now())
    attempt = doing.sit(world.quiz, world.student, {1: None, 2: "0.333"})
    review = reverse("attempt", args=[world.course.id, attempt.id])
    secrets = ["Divide two by three", "One third", "0.667", "Not right"]
    wait(days=1)
    page = as_(world.student).get(review).text
    assert "<b>1</b> / 4" in page
    assert [secret for secret in secrets if secret in page] == []
    wait(days=1, minutes=1)
    page = as_(world.student).get(review).text
    assert [secret for secret in secrets if secret in page] == secrets


def test_an_exam_releases_nothing_until_its_last_sitter_has_finished(world, wait):
    doing.set_rules(world, world.exam, closes=later(minutes=60))
    scheduling.set_extra_time(world.instructor, world.classmate, Decimal("1.5"), timezone.now())
    doing.sit(world.exam, world.student, {1: None})
    slow = doing.start(world.exam, world.classmate)
    wait(minutes=70)
    assert not any(vars(shown(world, world.exam)).values())
    assert doing.cell(world.exam, world.student, as_student=True).earned is None
    doing.hand_in(slow)
    assert all(vars(shown(world, world.exam)).values())


def test_a_resit_takes_its_own_candidates_and_absentees_hold_nothing_up(world, wait):
    first, resit = hold(world, "June", 0), hold(world, "July", 700, [world.student])
    doing.sit(world.exam, world.student, {1: None})
    wait(hours=2)
    assert shown(world, world.exam, first.id).marks
    assert not shown(world, world.exam, first.id).keys
    assert doing.cell(world.exam, world.classmate).state == "missing"

    wait(hours=698, minutes=1)
    with pytest.raises(Refused, match="closed"):
        doing.start(world.exam, world.classmate)
    assert doing.sit(world.exam, world.student, {3: None}).sitting == resit
    assert doing.cell(world.exam, world.student, as_student=True).earned == 1
    wait(hours=2)
    assert doing.cell(world.exam, world.student, as_student=True).earned == 2
    assert shown(world, world.exam, first.id).keys


def test_marks_keys_and_solutions_are_released_separately(world):
    scheduling.set_released(world.instructor, world.exam, "keys", True)
    expected = {"marks": False, "keys": True, "solutions": False, "private": False}
    assert vars(shown(world, world.exam)) == expected


def test_closing_hands_in_what_is_under_way_and_opening_lets_others_start(world, wait):
    doing.answer(doing.start(world.quiz, world.student), 1)
    scheduling.close_now(world.instructor, world.quiz, timezone.now())
    wait(seconds=11)
    assert doing.cell(world.quiz, world.student).earned == 1
    scheduling.open_now(world.instructor, world.quiz, timezone.now())
    assert doing.start(world.quiz, world.classmate).deadline is None


def test_the_rules_form_saves_what_was_typed_in_the_courses_zone(world, as_):
    world.course.time_zone = "Europe/Rome"
    world.course.save()
    client, url = as_(world.instructor), reverse("teach:rules", args=[world.course.id, "quiz"])
    form = client.get(url).context["form"]
    typed = {field.name: field.value() for field in form if field.value() is not None}
    typed |= {"closes": "2027-07-01T12:00", "late": "2 days: 12.5%", "wrong_penalty": "25"}
    assert "come after" in client.post(url, typed | {"opens": "2027-08-01T12:00"}).text
    assert client.post(url, typed).status_code == 302
    policy = doing.fresh(world.quiz).policy
    assert policy.closes.timestamp() == 1814436000  # 10:00 UTC
    assert (policy.late[0].penalty, policy.wrong_penalty) == (Decimal("0.125"), Decimal("0.25"))
    page = as_(world.student).get(reverse("assessment", args=[world.course.id, "quiz"])).text
    assert "Thu 1 Jul 2027, 12:00 CEST" in page
