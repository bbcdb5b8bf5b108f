"""The Ladder, judged by what pages say to a student."""

import re
from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from scipy.stats import norm

from courseware.attempts import scheduling
from courseware.competitions import arranging
from courseware.grading import submitting
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from courseware.regrading import effects, proposing, task_files
from tests.courseware import doing
from tests.courseware.competitions.contest import HIDDEN, Contest, result_page, table, text
from tests.courseware.regrading import steps


def accuracy_shown(client, submission):
    found = re.search(r"Accuracy (0\.\d+)", text(result_page(client, submission)))
    return found and float(found[1])


def vote(world, as_, ladder, guesses=120):
    """Weigh each random guess by how lucky its page says it was, and submit the majority."""
    cup, client = Contest(world, ladder=ladder), as_(world.student)
    votes, best, spread = np.zeros(HIDDEN), 0, 0.5 / 300**0.5
    for guess in np.random.default_rng(1).integers(0, 2, size=(guesses, HIDDEN)):
        if seen := accuracy_shown(client, cup.enter(world.student, guess)):
            luck, best = seen - 0.5, seen
        else:  # silence says something too: it fell short of the best plus one standard error
            bar = (best - 0.5) / spread + 2**0.5
            luck = -spread * norm.pdf(bar) / norm.cdf(bar)
        votes += (2 * guess - 1) * luck
    final = (votes > 0).astype(int)
    cup.enter(world.student, final)
    on_board = float(re.search(r"Accuracy (0\.\d+)", text(client.get(cup.url("leaderboard"))))[1])
    return (final == cup.labels)[cup.public].mean(), on_board


def test_a_vote_among_random_guesses_climbs_an_open_leaderboard(world, as_):
    truly, on_board = vote(world, as_, ladder=False)
    assert truly > 0.68
    assert on_board == round(truly, 3)


def test_the_ladder_blunts_the_vote(world, as_):
    truly, on_board = vote(world, as_, ladder=True)
    assert truly < 0.6
    assert on_board < 0.6


def everything_seen(cup, client, submissions):
    """The markup of every page and reply that shows this work, less ids, times and tokens."""
    course = cup.work.course_id
    urls = [cup.url("task"), cup.url("leaderboard"), reverse("assessment", args=[course, "cup"])]
    urls += [reverse(name, args=[course]) for name in ("course", "marks")]
    for name in ("submission", "submission_progress"):
        urls += [reverse(name, args=[course, each.id]) for each in submissions]
    pages = [client.get(url, follow=True) for url in urls]
    assert {page.status_code for page in pages} == {200}
    varying = (
        r'(?<=submissions/)\d+|(?<=value=")\w+|(?<=value=\\")\w+|<time.*?</time>|<pre.*?</pre>'
    )
    return [re.sub(varying, "", page.content.decode(), flags=re.S) for page in pages]


@pytest.mark.parametrize("ladder", [True, False])
@pytest.mark.parametrize("pick", [False, True])
def test_no_page_tells_apart_two_histories_that_the_ladder_reports_alike(world, as_, ladder, pick):
    cup, client, seen = Contest(world, ladder=ladder), as_(world.student), []
    usual = cup.right_on(200, 200)
    # As accurate, but with all its errors in one class: another matrix, F1 and diagnosis.
    lopsided = cup.labels.copy()
    lopsided[np.flatnonzero(cup.public & (cup.labels == 1))[:100]] = 0
    one_more = lopsided.copy()
    one_more[np.flatnonzero(cup.public & (cup.labels == 1))[0]] = 1
    histories = [(usual, cup.right_on(20, 9), np.zeros(HIDDEN, int)), (lopsided, usual, one_more)]
    for history in histories:
        with transaction.atomic():
            made = [cup.enter(world.student, guess) for guess in history]
            if pick:
                submitting.pick(doing.desk(cup.work, world.student), made[1].id)
            seen.append(everything_seen(cup, client, made))
            transaction.set_rollback(True)
    if ladder:
        assert seen[0] == seen[1]
        assert "0.667" in seen[0][0]
    else:
        assert seen[0][0] != seen[1][0]


def test_the_last_reported_submission_counts_and_release_shows_the_rest(world, as_):
    cup, client = Contest(world, ladder=True), as_(world.student)
    made = [cup.enter(world.student, cup.right_on(*n)) for n in ((150, 9), (210, 180), (211, 300))]
    assert [accuracy_shown(client, each) for each in made] == [0.5, 0.7, None]
    assert doing.cell(cup.work, world.student, as_student=True).earned == 60  # (0.7 - 0.4) / 0.5
    scheduling.close_now(world.instructor, cup.work, timezone.now())
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert doing.cell(cup.work, world.student, as_student=True).earned == 40
        assert "0.703" in text(result_page(client, made[2]))
        assert "0.703" in text(client.get(cup.url("task")))
        with pytest.raises(Refused, match="after closing"):
            arranging.arrange(world.instructor, cup.work, "aliases", False, timezone.now())


def test_a_slow_run_does_not_change_what_was_said_of_a_later_one(world, as_):
    cup, client = Contest(world, ladder=True), as_(world.student)
    slow = cup.enter(world.student, cup.right_on(160, 0), grade=False)
    Job.objects.filter(id=slow.job_id).update(free_at=timezone.now() + timedelta(hours=1))
    quick = cup.enter(world.student, cup.right_on(200, 0))
    Job.objects.filter(id=slow.job_id).update(free_at=timezone.now())
    drain()
    assert [accuracy_shown(client, each) for each in (slow, quick)] == [None, 0.667]


def test_a_new_attempt_gives_no_fresh_look(world, as_):
    cup, client, made = Contest(world, ladder=True, minutes=30), as_(world.student), []
    for right in (200, 170):
        attempt = doing.start(cup.work, world.student)
        made.append(cup.enter(world.student, cup.right_on(right, 0)))
        doing.hand_in(attempt)
    assert [accuracy_shown(client, each) for each in made] == [0.667, None]
    assert "0.567" not in text(client.get(cup.url("task")))
    assert "0.667" in table(client.get(cup.url("leaderboard")))[0]


def test_after_a_regrade_the_ladder_and_the_board_follow_the_new_metric(world, as_):
    cup, client = Contest(world, ladder=True), as_(world.student)
    # Of 150 rows in each class: 60 found and none wrongly, then all found and 100 wrongly.
    careful, eager = np.zeros(HIDDEN, int), cup.labels.copy()
    careful[np.flatnonzero(cup.public & (cup.labels == 1))[:60]] = 1
    eager[np.flatnonzero(cup.public & (cup.labels == 0))[:100]] = 1
    made = [cup.enter(world.student, guess) for guess in (careful, eager)]
    assert [accuracy_shown(client, each) for each in made] == [0.7, None]
    assert doing.cell(cup.work, world.student).earned == 0  # constant on the private rows

    sources = task_files.changed(cup.task.current, {"metrics": ["f1"]}, {})
    regrade = steps.previewed(proposing.changed_task(world.instructor, cup.task, sources))
    assert [(move.before, move.after) for move in effects.stored(regrade).moves] == [(0, 100)]
    steps.applied(regrade)
    assert "F1 0.571" in text(result_page(client, made[0]))  # 120 / 210
    assert "F1 0.75" in text(result_page(client, made[1]))  # 300 / 400
    assert "You 0.75" in table(client.get(cup.url("leaderboard")))[0]
    assert doing.cell(cup.work, world.student).earned == 100
