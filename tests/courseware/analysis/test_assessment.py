from datetime import timedelta
from math import sqrt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from courseware.analysis import items
from courseware.attempts import ending
from courseware.attempts.models import Attempt
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from tests.courseware import cast, doing
from tests.courseware.analysis.looking import RIGHT, THIRD, more_students, settled, staircase
from tests.courseware.regrading import steps


def analysed(world, work=None):
    return items.analyse(world.course, doing.fresh(work or world.quiz), timezone.now())


def by_slug(found):
    return {question.slug: question for question in found.questions}


def test_the_figures_match_a_hand_calculation(world):
    staircase(world)
    found = analysed(world)
    marks, asked = found.distribution, by_slug(found)
    assert (marks.mean, marks.median, marks.bins) == (7 / 16, 3 / 8, (1, 0, 1, 0, 0, 1, 0, 0, 0, 1))
    facilities = [(slug, question.facility) for slug, question in asked.items()]
    assert facilities == [("add-two", 0.25), ("two-thirds", 0.5), ("mean-is-baseline", 0.75)]
    # (1, 1, 0, 0) against the rest, (3, 1, 1, 0)
    assert asked["two-thirds"].discrimination == pytest.approx(1.5 / sqrt(4.75))
    # The items' variances add up to 19/12, and the total's is 35/12.
    assert found.reliability.alpha == pytest.approx(24 / 35)
    assert found.reliability.error == pytest.approx(sqrt(11 / 12) / 4)
    counts = [(c.label, c.right, c.count) for c in asked["mean-is-baseline"].parts[0].choices]
    assert counts == [("True", True, 3), ("False", False, 1)]
    counts = [(c.label, c.count) for c in asked["add-two"].parts[0].choices]
    assert counts == [("Another wrong answer", 2), ("The right answer", 1)]
    assert (asked["add-two"].blank, found.drawn) == (1, False)


def test_staff_papers_second_attempts_and_dropped_students_change_no_question(world):
    staircase(world)
    before = analysed(world)
    on_paper, gone, busy = more_students(world, 3, "other")
    ending.hand_in(doing.start(world.quiz, on_paper).id, timezone.now(), Attempt.Ending.PAPER)
    Attempt.objects.filter(student=on_paper).update(waiting=False)
    for who in (world.instructor, world.classmate, gone):
        doing.sit(world.quiz, who, {1: RIGHT, 2: RIGHT, 3: RIGHT})
    world.course.enrolments.filter(id=gone.id).update(active=False)
    doing.start(world.quiz, busy)
    after = analysed(world)
    assert (after.questions, after.reliability) == (before.questions, before.reliability)
    assert after.distribution.bins == (2, 0, 1, 0, 0, 0, 0, 0, 0, 2)


def test_an_attempt_that_waits_for_a_person_is_left_out(world):
    doing.sit(world.exam, world.student, {1: RIGHT, 4: "Because."})
    doing.sit(world.exam, world.classmate, {1: RIGHT})
    found = analysed(world, world.exam)
    assert (found.attempts, found.distribution.count, found.distribution.mean) == (1, 1, 0.1)


def test_drawn_questions_are_measured_among_those_dealt_them(world):
    world.quiz.items.all().delete()
    world.quiz.items.create(topics=["baselines"], points=1)
    dealt = []
    for student in more_students(world, 24):
        attempt = doing.start(world.quiz, student)
        dealt.append(attempt.slots.get().variant.version.question.slug)
        if dealt[-1] == "two-thirds":
            doing.answer(attempt, 1)
        doing.hand_in(attempt)
    found = analysed(world)
    assert found.drawn
    assert {slug: (q.dealt, q.facility) for slug, q in by_slug(found).items()} == {
        "two-thirds": (dealt.count("two-thirds"), 1),
        "mean-is-baseline": (dealt.count("mean-is-baseline"), 0),
    }


def test_a_wrong_key_links_to_its_regrade_and_the_flag_goes_once_it_is_corrected(world, as_):
    for number, student in enumerate(more_students(world, 12)):
        doing.sit(world.quiz, student, {1: RIGHT, 2: THIRD, 3: RIGHT} if number > 3 else {2: RIGHT})
    client, course = as_(world.instructor), world.course.id
    link = reverse("teach:regrade_question", args=[course, "quiz", "two-thirds"])
    page = settled(client, "analysis", course, "quiz")
    assert link in page.text
    assert "8 of the 8 strongest students missed it" in page.text
    assert link not in as_(world.assistant).get(page.request["PATH_INFO"]).text

    steps.applied(steps.propose_key(world, THIRD))
    assert "Updating" in client.get(page.request["PATH_INFO"]).text
    drain()
    found = client.get(page.request["PATH_INFO"]).context["found"]
    assert not by_slug(found)["two-thirds"].doubted
    assert by_slug(found)["two-thirds"].facility == 8 / 12


def test_a_dropped_question_is_left_out(world):
    staircase(world)
    steps.applied(steps.proposing.drop(world.instructor, world.quiz, steps.question(world)))
    found = analysed(world)
    assert (set(by_slug(found)), found.reliability.places) == ({"add-two", "mean-is-baseline"}, 2)


def test_a_summary_is_ordered_once_and_again_only_when_stale(world, as_, time_machine):
    client, url = as_(world.instructor), reverse("teach:analysis", args=[world.course.id, "quiz"])

    def jobs_after(seconds):
        time_machine.move_to(timezone.now() + timedelta(seconds=seconds))
        client.get(url)
        client.get(url)
        drain()
        return Job.objects.filter(kind="summarise").count()

    assert [jobs_after(0), jobs_after(60)] == [1, 1]
    doing.sit(world.quiz, world.student, {1: RIGHT})
    assert jobs_after(0) == 2
    doing.sit(world.quiz, world.classmate, {1: RIGHT})
    assert [jobs_after(0), jobs_after(11), jobs_after(301)] == [2, 3, 4]


def test_a_summary_that_failed_says_so_and_is_not_ordered_over_and_over(world, as_):
    client, url = as_(world.instructor), reverse("teach:analysis", args=[world.course.id, "quiz"])
    client.get(url)
    jobs = Job.objects.filter(kind="summarise")
    jobs.update(tries=4)
    drain()
    assert "could not be worked out" in client.get(url).text
    assert jobs.count() == 1
    assert "Nobody has a mark yet" in settled(client, "analysis", world.course.id, "quiz").text


@pytest.mark.parametrize(
    "page",
    [("analysis", "quiz"), ("insights",), ("behind",), ("mastery",), ("task_insights", "line")],
)
def test_neither_a_page_nor_its_job_asks_more_queries_of_a_larger_class(page, world, as_):
    client = as_(world.instructor)

    def queries(students):
        for student in students:
            doing.sit(world.quiz, student, {1: RIGHT, 2: THIRD})
        doing.submit(world.lab, students[0], cast.STARTER)
        settled(client, page[0], world.course.id, *page[1:])
        with CaptureQueriesContext(connection) as asked:
            settled(client, page[0], world.course.id, *page[1:])
        return len(asked)

    assert queries([world.student]) == queries(more_students(world, 6))
