"""Requests that overlap. SQLite has them take turns; on PostgreSQL only the row locks do."""

from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from django.db import connection
from django.utils import timezone

from courseware.assessments import declaring
from courseware.assessments.models import Assessment
from courseware.assessments.windows import Allowance
from courseware.attempts import ending, outages, saving, scheduling, timing
from courseware.attempts.models import Answer, Attempt, Slot
from courseware.bank import pools
from courseware.bank.models import Pool
from courseware.courses import people
from courseware.courses.models import Role
from courseware.grading import submitting
from courseware.invigilation import conducting, devices
from courseware.invigilation.standing import exams_of
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader import questions
from tests.courseware import cast, doing
from tests.courseware.racing import overlap

pytestmark = pytest.mark.django_db(transaction=True)
now = timezone.now


def hold(model, row):
    model.objects.select_for_update(no_key=True).get(id=row.id)


def minutes(attempt):
    attempt.refresh_from_db()
    return round((attempt.deadline - attempt.started).total_seconds() / 60)


def test_a_save_that_waits_for_a_regrade_is_marked_by_the_new_variant(world):
    attempt = doing.start(world.exam, world.student)
    slot = attempt.slots.get(position=3)
    other = doing.start(world.exam, world.classmate).slots.get(position=3).variant
    save = saving.Save(questions.solution(other.parsed, slot.seed).raw, 0)

    def regrade():
        hold(Attempt, attempt)
        Slot.objects.filter(id=slot.id).update(variant=other)

    overlap(regrade, lambda: saving.save_answer(attempt.id, 3, save, now()))
    assert attempt.slots.get(position=3).credit == 1


def test_a_save_and_a_hand_in_agree_whichever_is_first(world):
    early, late = (doing.start(world.quiz, who) for who in (world.student, world.classmate))
    overlap(lambda: doing.answer(early, 2), lambda: doing.hand_in(early))
    race = overlap(lambda: doing.hand_in(late), lambda: doing.answer(late, 2))
    assert race.second.outcome == "late"
    assert [a.share for a in world.quiz.attempts.order_by("id")] == [Fraction(1, 4), 0]


def test_of_two_tabs_that_replace_one_revision_only_the_first_stands(world):
    attempt = doing.start(world.quiz, world.student)
    race = overlap(lambda: doing.answer(attempt, 2, "1"), lambda: doing.answer(attempt, 2, "2"))
    assert (race.first.outcome, race.second.outcome) == ("saved", "conflict")


def test_two_clicks_start_one_attempt_and_classmates_need_not_wait_for_each_other(world):
    def start(who):
        return lambda: doing.start(world.exam, who)

    race = overlap(start(world.student), start(world.student))
    assert race.first == race.second
    race = overlap(start(world.classmate), start(world.assistant))
    assert race.waited == (connection.vendor == "sqlite")
    assert world.exam.attempts.count() == 3


def test_a_change_of_time_reaches_an_attempt_that_starts_just_before_or_after_it(world):
    by, exam = world.instructor, world.exam
    changes = {
        60 + 15: lambda who: scheduling.extend(by, exam, who, Allowance(minutes=15), "Ill", now()),
        60 * 2: lambda who: scheduling.set_extra_time(by, who, Decimal(2), now()),
        90: lambda who: doing.set_rules(world, exam, minutes=90),
    }
    for expected, change in changes.items():
        for start_first in (False, True):
            doing.set_rules(world, exam, minutes=60)
            who = cast.enrol(world.course, f"student-{expected}-{start_first}")
            same = world.course.enrolments.get(id=who.id)
            steps = [lambda c=change, w=same: c(w), lambda w=who: doing.start(exam, w)]
            overlap(*(steps[::-1] if start_first else steps))
            assert minutes(who.attempts.get()) == expected


def test_extra_time_and_new_rules_given_at_once_both_count(world):
    attempt = doing.start(world.exam, world.student)
    overlap(
        lambda: scheduling.set_extra_time(world.instructor, world.student, Decimal(2), now()),
        lambda: doing.set_rules(world, world.exam, minutes=90),
    )
    assert minutes(attempt) == 180


def test_a_start_during_an_edit_deals_the_edited_questions(world):
    spec = declaring.declaration(world.exam)
    shorter = spec.model_copy(update={"items": spec.items[:2]})
    race = overlap(
        lambda: declaring.store(world.course, shorter),
        lambda: doing.start(world.exam, world.student),
    )
    assert race.second.slots.count() == 2


def test_a_reopening_and_a_new_start_leave_one_attempt_under_way(world):
    one, other = (doing.sit(world.quiz, who, {}) for who in (world.student, world.classmate))
    race = overlap(
        lambda: timing.reopen(one.id, 5, now(), "A slip"),
        lambda: doing.start(world.quiz, world.student),
    )
    assert race.second == one
    race = overlap(
        lambda: doing.start(world.quiz, world.classmate),
        lambda: timing.reopen(other.id, 5, now(), "A slip"),
    )
    assert "latest attempt" in str(race.second)


def test_two_servers_give_back_an_outage_once_and_two_workers_end_an_attempt_once(world):
    attempt = doing.start(world.exam, world.student)
    back = attempt.started + timedelta(minutes=5)
    outages.beat(attempt.started)
    overlap(lambda: outages.beat(back), lambda: outages.beat(back))
    assert minutes(attempt) == 65
    after = back + timedelta(hours=2)
    overlap(*[lambda: ending.settled([attempt], after)] * 2)
    assert [event.what[:9] for event in attempt.events.all()] == ["5 minutes", "Time ran "]


def test_accepting_a_late_save_cannot_deadlock_with_a_regrade(world):
    attempt = doing.sit(world.quiz, world.student, {})
    doing.answer(attempt, 2)
    overlap(
        lambda: hold(Attempt, attempt),
        lambda: saving.accept(world.instructor, Answer.objects.get(), "No network", now()),
        then=lambda: attempt.slots.update(mistakes=[]),
    )
    assert Attempt.objects.get().share == Fraction(1, 4)


def test_changing_the_rules_cannot_deadlock_with_a_regrade(world):
    attempt = doing.start(world.exam, world.student)
    after = attempt.deadline + timedelta(minutes=1)
    overlap(
        lambda: hold(Assessment, world.exam),
        lambda: scheduling.change_rules(world.instructor, world.exam, True, after, minutes=90),
        then=lambda: hold(Attempt, attempt),
    )
    assert Attempt.objects.get().ending == "expiry"


def test_a_change_to_the_class_holds_up_no_invigilator(world):
    attempt = doing.start(world.exam, world.student)
    race = overlap(
        lambda: cast.enrol(world.course, "newcomer"),
        lambda: conducting.hand_in(world.assistant, attempt, "Left the room", now()),
    )
    assert race.waited == (connection.vendor == "sqlite")


def test_a_device_stays_blocked_though_it_changes_address_at_that_moment(world):
    attempt = doing.start(world.exam, world.student)

    def visit(address):
        [exam] = exams_of(world.student.user_id, now(), "token")
        return devices.admit(exam, devices.Visitor("token", address, "", False), now())

    visit("192.0.2.1")
    overlap(
        lambda: devices.decide(world.assistant, attempt.devices.get(), False, now()),
        lambda: visit("192.0.2.2"),
    )
    assert attempt.devices.get().state == "blocked"


def test_two_instructors_cannot_drop_each_other(world):
    one, other = world.instructor, cast.enrol(world.course, "colleague", Role.INSTRUCTOR)
    race = overlap(
        lambda: people.change_membership(one, other, Role.INSTRUCTOR, False),
        lambda: people.change_membership(other, one, Role.INSTRUCTOR, False),
    )
    assert isinstance(race.second, Refused)
    assert world.course.enrolments.get(role=Role.INSTRUCTOR, active=True) == one


def test_two_courses_that_list_one_name_at_once_each_get_an_account(world):
    def add(by):
        return lambda: people.add_people(by, [people.Person("newcomer")], Role.STUDENT)[0][0]

    race = overlap(add(world.instructor), add(world.outsider))
    assert race.first.username == "newcomer" != race.second.username


def test_a_student_who_is_being_dropped_can_neither_start_nor_submit(world):
    def drop(who):
        same = world.course.enrolments.get(id=who.id)
        return lambda: people.change_membership(world.instructor, same, Role.STUDENT, False)

    starts = overlap(drop(world.student), lambda: doing.start(world.exam, world.student))
    submits = overlap(
        drop(world.classmate),
        lambda: doing.submit(world.lab, world.classmate, cast.STARTER, grade=False),
    )
    assert str(starts.second) == str(submits.second) == people.LEFT


def test_a_resend_that_overtakes_its_reply_costs_nothing_more(world):
    doing.set_rules(world, world.lab, submissions=1)
    world.course.tasks.update(used=True)  # or the first use alone would make the second wait

    def send(key="once", code=cast.STARTER):
        desk = doing.desk(world.lab, world.student)
        return submitting.submit(desk, "a.py", code, False, now(), key=key)

    race = overlap(send, send)
    assert race.first == race.second == send()
    for different in ({"key": "twice"}, {"key": ""}, {"code": cast.REFERENCE}):
        with pytest.raises(Refused, match="used all your submissions"):
            send(**different)


def test_variants_wanted_just_as_their_job_finds_nothing_to_do_are_stocked(world):
    versions = world.course.questions.get(slug="add-two").versions.all()
    wanted = versions.get().graded_count + 1
    enqueue_once("stock", [versions.get().id], Priority.BULK)
    overlap(lambda: pools.want(versions, Pool.GRADED, wanted), drain)
    drain()
    assert versions.get().graded_count >= wanted
