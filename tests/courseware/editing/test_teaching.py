"""Units, the topics taught, the schedule, and next term's copy."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from courseware.assessments import declaring, loading
from courseware.assessments.listing import taught_units
from courseware.bank import pools
from courseware.courses.models import Course
from courseware.editing import copying, teaching, units
from courseware.invigilation.models import Conditions
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader.authoring.folder import load_course
from tests.courseware import doing
from tests.courseware.cast import FOLDER
from tests.courseware.editing.browsing import content, edit, fields, send, url


@pytest.fixture
def client(world, as_):
    return as_(world.instructor)


def skip(world, *topics):
    world.course.refresh_from_db()
    effects = teaching.skip_topics(world.instructor, topics, teaching.stamp(world.course))
    world.course.refresh_from_db()
    return effects


def practised(world):
    return {each.topic for each in pools.for_practice(world.course.id, Q())}


def test_a_renamed_topic_keeps_its_questions_and_a_used_one_cannot_be_removed(world, client):
    address = url(world, "unit", "sums")
    page = send(client, address, {"add": "topics:"})
    send(client, address, {"topics-0-title": "Plus", "topics-2-title": "Adding"}, page)
    wanted = [["adding", "Plus"], ["baselines", "Baselines"], ["adding-2", "Adding"]]
    assert world.course.units.get().topics == wanted
    assert "Somebody saved" in send(client, address, {"title": "Stale"}, page).text
    assert "Plus has questions" in send(client, address, {"topics-0-title": ""}).text


def test_a_unit_is_retired_with_its_questions_unless_they_are_needed(world, client):
    address = url(world, "unit", "sums")
    assert "could then not start" in send(client, address, {"retire": ""}).text
    world.course.assessments.exclude(slug="lab").delete()
    send(client, address, {"retire": ""})
    assert (taught_units(world.course, timezone.now()), practised(world)) == ([], set())


def test_an_unticked_topic_leaves_practice_lists_and_draws_until_it_is_ticked(world, client):
    before = declaring.declaration(world.quiz)
    send(client, url(world, "units"), {"taught": "baselines"})
    world.course.refresh_from_db()
    assert practised(world) == {"baselines"}
    assert taught_units(world.course, timezone.now())[0].topics == [["baselines", "Baselines"]]
    assert doing.start(world.quiz, world.instructor).slots.count() == 2
    loading.apply(world.course, loading.plan(world.course, load_course(FOLDER)))
    assert doing.fresh(world.quiz).question_count == 2
    assert skip(world) == ["Sums quiz now has 3 questions."]
    assert declaring.declaration(doing.fresh(world.quiz)) == before


def test_an_assessment_with_nothing_left_to_ask_is_hidden_and_comes_back(world):
    world.quiz.items.exclude(question=None).delete()
    assert skip(world, "adding") == ["Sums quiz is hidden, as it has nothing left to ask."]
    assert skip(world, "adding", "baselines") == []
    skip(world)
    assert doing.start(world.quiz, world.student).slots.count() == 1


def test_unticking_never_changes_a_mark(world):
    doing.sit(world.quiz, world.student, {3: None})
    with pytest.raises(Refused, match="Students have started Sums quiz"):
        skip(world, "adding")
    assert practised(world) == {"adding", "baselines"}


def test_ticking_again_leaves_work_that_was_started_in_its_shorter_form(world):
    skip(world, "adding")
    doing.sit(world.quiz, world.student, {1: None})
    assert skip(world) == []
    assert doing.cell(world.quiz, world.student).mark == 1


def test_practice_work_still_starts_when_it_names_a_question_of_an_unticked_topic(world, client):
    typed = {"title": "Mine", "purpose": "practice"}
    send(client, url(world, "new_assessment") + "?question=best-constant", typed)
    mine = world.course.assessments.get(slug="mine")
    doing.set_rules(world, mine)
    skip(world, "baselines")
    assert doing.start(mine, world.student).slots.count() == 1


def test_weeks_keep_their_wall_clock_time_and_open_units_and_their_work(
    world, client, time_machine
):
    Course.objects.update(time_zone="Europe/Berlin")
    units.save(world.instructor, "", "", units.Draft(2, "Later", "", [], {}))
    address = url(world, "schedule")
    filled = send(client, address, {"first": "2100-03-22T09:00", "fill": ""})
    assert not world.course.units.exclude(opens=None).exists()
    send(client, address, page=filled)
    first, second = datetime(2100, 3, 22, 8, tzinfo=UTC), datetime(2100, 3, 29, 7, tzinfo=UTC)
    assert [unit.opens for unit in world.course.units.all()] == [first, second]
    quiz, exam = doing.fresh(world.quiz).policy, doing.fresh(world.exam).policy
    assert (quiz.opens, quiz.closes, exam.opens) == (first, second, None)
    assert (taught_units(world.course, first - timedelta(seconds=1)), practised(world)) == (
        [],
        set(),
    )
    time_machine.move_to(first)
    assert [unit.slug for unit in taught_units(world.course, first)] == ["sums"]
    assert practised(world) == {"adding", "baselines"}


def test_a_schedule_sets_only_what_was_changed_and_all_of_it_or_none(world, client):
    address, unit = url(world, "schedule"), world.course.units.get()
    opened, closes = client.get(address), datetime(2100, 1, 9, tzinfo=UTC)
    doing.set_rules(world, world.quiz, closes=closes)
    refused = send(client, address, {f"opens-{unit.id}": "2100-02-01T09:00"}, opened)
    assert "Sums quiz: The closing time must come after" in refused.text
    assert world.course.units.get().opens is None
    send(client, address, {f"opens-{unit.id}": "2100-01-01T09:00"}, refused)
    assert doing.fresh(world.quiz).policy.closes == closes
    assert doing.fresh(world.quiz).policy.opens == datetime(2100, 1, 1, 9, tzinfo=UTC)


def test_a_copy_moves_dates_by_the_wall_clock_and_takes_no_people_work_or_secret(world, client):
    Course.objects.update(time_zone="Europe/Berlin")
    doing.sit(world.quiz, world.student, {1: None})
    winter = datetime(2100, 1, 4, 8, tzinfo=UTC)
    doing.set_rules(world, world.quiz, closes=winter, access_code="open sesame")
    world.course.units.update(opens=winter)
    world.course.hand_columns.create(title="Talk", points=5, released=True)
    Conditions.objects.create(assessment=world.exam, open_book=True, announcements=["Old news"])
    edit(world, "two-thirds", prompt="Mine")
    typed = {"title": "Next", "time_zone": "Europe/Berlin", "start": world.course.id, "days": 182}
    send(client, reverse("teach:new"), typed)
    drain()
    copy, summer = Course.objects.get(title="Next"), datetime(2100, 7, 5, 7, tzinfo=UTC)
    quiz = copy.assessments.get(slug="quiz")
    assert (quiz.policy.closes, copy.units.get().opens) == (summer, summer)
    assert quiz.policy.access_code not in ("", "open sesame")
    assert not copy.assessments.get(slug="exam").published
    assert (copy.enrolments.count(), quiz.attempts.count()) == (1, 0)
    assert list(copy.hand_columns.values_list("title", "released")) == [("Talk", False)]
    held = Conditions.objects.get(assessment__course=copy)
    assert (held.open_book, held.announcements) == (True, [])
    assert copy.secret != world.course.secret
    assert copy.tasks.get().current.prepared != world.task.current.prepared
    loading.apply(copy, loading.plan(copy, load_course(FOLDER)))
    assert content(copy, "two-thirds")["prompt"] == "Mine"


def test_a_course_starts_bundled_by_default_or_empty_and_never_from_another_s(world, as_):
    client, address = as_(world.outsider), reverse("teach:new")
    assert fields(client.get(address))["start"] == ["bundled"]
    assert send(client, address, {"title": "Theirs", "start": world.course.id}).status_code == 200
    send(client, address, {"title": "Empty", "start": "empty"})
    drain()
    assert not Course.objects.get(title="Empty").units.exists()
    assert not Course.objects.filter(title="Theirs").exists()


def test_a_topic_ticked_again_next_term_brings_back_its_draws(world):
    skip(world, "adding")
    me = copying.start_course(world.instructor.user, "Next", "UTC", False, world.course)
    drain()
    me.course.refresh_from_db()
    effects = teaching.skip_topics(me, [], teaching.stamp(me.course))
    assert effects == ["Sums quiz now has 3 questions."]
