"""Where two features meet: sections and extra time, resits and release, outages and workers."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseware.assessments import declaring
from courseware.assessments.windows import Allowance
from courseware.attempts import ending, outages, saving, scheduling, timing
from courseware.attempts.clock import Clock
from courseware.courses import people
from courseware.courses.models import Role
from courseware.invigilation import papers
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.attempts.test_sitting import hold, later, shown, wait  # noqa: F401
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import as_drawn, url

pytestmark = pytest.mark.usefixtures("wait")


def extend(world, work, student, **extra):
    scheduling.extend(world.instructor, work, student, Allowance(**extra), "Ill", timezone.now())


def in_two_sections(world):
    spec = declaring.declaration(world.exam).model_dump()
    spec |= {"minutes": None, "sections": [{"title": t, "minutes": 10} for t in "AB"]}
    spec["items"] = [item | {"section": 1 + n // 2} for n, item in enumerate(spec["items"])]
    world.exam = declaring.store(world.course, declaring.declared.Assessment(**spec))
    return doing.start(world.exam, world.student)


@pytest.mark.parametrize(("leaves", "minutes_left"), [(False, 19), (True, 20)])
def test_extra_minutes_all_arrive_and_reopen_no_section(world, time_machine, leaves, minutes_left):
    attempt = in_two_sections(world)
    time_machine.shift(timedelta(minutes=5 if leaves else 11))
    ending.leave_section(attempt.id, 0, timezone.now())
    for _ in range(2):
        extend(world, world.exam, world.student, minutes=10)
    assert doing.answer(attempt, 3).outcome == "saved"
    attempt.refresh_from_db()
    assert attempt.deadline == later(minutes=minutes_left)


def test_an_outage_just_after_leaving_a_section_is_given_back_to_the_next():
    clock = Clock(0, (600, 600)).leaving(101).adding(300, 100)
    assert clock.ends() == [101, 1001]


def test_reading_marks_in_a_worker_ends_no_attempt_while_the_server_is_down(world, time_machine):
    attempt = doing.start(world.exam, world.student)
    time_machine.shift(timedelta(minutes=50))
    outages.beat(timezone.now())
    time_machine.shift(timedelta(minutes=30))
    assert doing.cell(world.exam, world.student).state == "under_way"
    outages.beat(timezone.now())
    attempt.refresh_from_db()
    assert (attempt.handed_in, attempt.deadline) == (None, later(minutes=10))


@pytest.mark.parametrize("by_staff", [False, True])
def test_only_the_students_own_change_makes_work_late(world, time_machine, by_staff):
    doing.set_rules(world, world.quiz, closes=later(hours=1), late=[{"days": 2, "penalty": "0.25"}])
    attempt = doing.start(world.quiz, world.student)
    right = doing.answer(attempt, 3).slot.answers.get()
    if by_staff:
        doing.answer(attempt, 3, "-1")
    time_machine.shift(timedelta(days=1))
    if by_staff:
        saving.accept(world.assistant, right, "A second tab", timezone.now())
    else:
        doing.answer(attempt, 3)
    doing.hand_in(attempt)
    assert doing.cell(world.quiz, world.student).earned == 2


def test_reopening_late_work_does_not_make_it_punctual(world, time_machine):
    doing.set_rules(world, world.quiz, closes=later(hours=1), late=[{"days": 2, "penalty": "0.25"}])
    time_machine.shift(timedelta(days=1))
    attempt = doing.sit(world.quiz, world.student, {3: None})
    time_machine.shift(timedelta(days=7))
    timing.reopen(attempt.id, 10, timezone.now(), "To look again")
    doing.hand_in(attempt)
    assert doing.cell(world.quiz, world.student).earned == 1.5


def test_a_hand_mark_survives_a_save_of_the_same_text(world, as_):
    slot = scenes.essay(world, world.student)
    scenes.mark(as_(world.assistant), scenes.answer_url(world, slot), [0])
    saving.accept(world.assistant, slot.answers.get(), "Asked for", timezone.now())
    assert doing.cell(world.exam, world.student).mark == 4


def test_three_hours_of_typing_are_all_saved(world):
    attempt = doing.start(world.exam, world.student)
    attempt.slots.update(revision=int(3 * 3600 / 0.7))  # the page saves every 0.7 s
    assert doing.answer(attempt, 4, "And in conclusion").outcome == "saved"


def test_adding_a_resit_leaves_the_exam_that_was_sat_as_it_was(world, time_machine):
    doing.set_rules(world, world.exam, closes=later(hours=1))
    doing.sit(world.exam, world.student, {3: None})
    time_machine.shift(timedelta(days=1))
    resit = hold(world, "July", 700, [world.student])
    assert doing.cell(world.exam, world.student, as_student=True).mark == 2
    assert doing.cell(world.exam, world.classmate).state == "missing"
    time_machine.shift(timedelta(hours=700))
    assert doing.start(world.exam, world.student).sitting == resit


@pytest.mark.parametrize("closes", [True, False])
def test_adding_a_resit_during_the_exam_locks_nobody_out(world, closes):
    doing.set_rules(world, world.exam, closes=later(hours=2) if closes else None)
    attempt = doing.start(world.exam, world.student)
    hold(world, "July", 700, [world.student])
    assert doing.start(world.exam, world.classmate).deadline == later(hours=1)
    assert doing.hand_in(attempt).deadline == later(hours=1)
    with pytest.raises(Refused, match="used all"):
        doing.start(world.exam, world.student)


def test_a_sitting_for_a_few_does_not_cancel_the_exam_of_the_rest(world):
    doing.set_rules(world, world.exam, closes=later(hours=2))
    with pytest.raises(Refused, match="rest of the class"):
        hold(world, "Make-up", 48, [world.student])
    assert doing.start(world.exam, world.classmate).sitting is None


def test_keys_wait_for_a_paper_candidates_extra_time(world, time_machine):
    doing.set_rules(world, world.exam, closes=later(minutes=60))
    scheduling.set_extra_time(world.instructor, world.classmate, Decimal("1.5"), timezone.now())
    papers.prepare(world.instructor, doing.fresh(world.exam), None)
    drain()
    time_machine.shift(timedelta(minutes=89))
    assert not shown(world, world.exam).keys
    time_machine.shift(timedelta(minutes=2))
    assert shown(world, world.exam).keys


def test_a_dropped_student_holds_no_release_up(world, time_machine):
    doing.set_rules(world, world.quiz, closes=later(hours=1))
    extend(world, world.quiz, world.classmate, closes=later(days=30))
    doing.start(world.quiz, world.classmate)
    people.change_membership(world.instructor, world.classmate, Role.STUDENT, active=False)
    time_machine.shift(timedelta(hours=2))
    assert shown(world, world.quiz).keys


def test_a_dropped_assistant_who_is_added_as_a_student_gets_no_keys(world, as_):
    people.change_membership(world.instructor, world.assistant, Role.ASSISTANT, active=False)
    people.add_people(world.instructor, [people.Person("assistant")], Role.STUDENT)
    client = as_(world.assistant)
    assert client.get(url(world, "course")).status_code == 200
    assert client.get(url(world, "teach:rehearse", "exam")).status_code == 404


def test_work_hidden_meanwhile_gives_its_receipt_and_nothing_else(world, as_):
    attempt = doing.start(world.quiz, world.student)
    doing.answer(attempt, 3)
    scheduling.change_rules(world.instructor, world.quiz, False, timezone.now())
    page = as_(world.student).post(url(world, "hand_in", attempt.id), follow=True)
    attempt.refresh_from_db()
    assert attempt.receipt in page.text
    assert (page.context["cell"].earned, page.context["slots"]) == (None, [])


def test_an_exams_receipt_takes_few_queries_and_shows_the_mark_later(world, as_, time_machine):
    doing.set_rules(world, world.exam, closes=later(hours=1))
    attempt, client = doing.sit(world.exam, world.student, {3: None}), as_(world.student)
    with CaptureQueriesContext(connection) as queries:
        page = client.get(url(world, "attempt", attempt.id))
    assert len(queries) <= 7
    assert (attempt.receipt in page.text, "1 stored" in page.text) == (True, True)
    assert (page.context["cell"].earned, page.context["slots"]) == (None, [])
    time_machine.shift(timedelta(hours=1, seconds=11))
    assert client.get(url(world, "attempt", attempt.id)).context["cell"].mark == 2


@pytest.mark.parametrize("moment", ["9999-12-31T23:59", "0001-01-01T00:00"])
@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo"])
def test_a_time_at_the_end_of_the_calendar_is_refused_on_its_form(world, as_, moment, zone):
    world.course.time_zone = zone
    world.course.save()
    client, rules = as_(world.instructor), url(world, "teach:rules", "quiz")
    sent = {
        rules: as_drawn(client.get(rules).context["form"]) | {"late": "1: 10%"},
        url(world, "teach:extension", "quiz", world.student.id): {"why": "Ill"},
        url(world, "teach:new_sitting", "exam"): {"title": "June", "opens": "2030-06-01T09:00"},
    }
    for address, fields in sent.items():
        assert "a year from 2000 to 2199" in client.post(address, fields | {"closes": moment}).text


def test_an_extension_cannot_close_before_the_work_opens(world, as_):
    doing.set_rules(world, world.quiz, opens=later(days=400))
    sent = {"why": "Ill", "closes": f"{later(days=35):%Y-%m-%dT%H:%M}"}
    page = as_(world.instructor).post(url(world, "teach:extension", "quiz", world.student.id), sent)
    assert "after the opening time" in page.text


def test_saving_the_rules_unchanged_makes_nobody_late(world, as_, time_machine):
    time_machine.move_to(timezone.now().replace(second=50), tick=False)
    doing.set_rules(world, world.quiz, late=[{"days": 2, "penalty": "0.25"}])
    doing.sit(world.quiz, world.student, {3: None})
    scheduling.close_now(world.instructor, world.quiz, timezone.now())
    client, rules = as_(world.instructor), url(world, "teach:rules", "quiz")
    sent = as_drawn(client.get(rules).context["form"]) | {"closes": f"{later():%Y-%m-%dT%H:%M}"}
    assert client.post(rules, sent).status_code == 302
    assert doing.cell(world.quiz, world.student).earned == 2
