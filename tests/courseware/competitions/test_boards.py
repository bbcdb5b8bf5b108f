from datetime import timedelta
from decimal import Decimal

import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from courseware.assessments.windows import Allowance
from courseware.attempts import scheduling
from courseware.competitions.aliases import Aliases
from courseware.competitions.ranking import ranked
from courseware.grading import submitting
from grader.contract import Score
from grader.scoring.catalogue import METRICS
from tests.courseware import cast, doing
from tests.courseware.competitions.contest import Contest, table, text


def test_a_tie_is_measured_from_its_leader_and_the_earlier_entry_wins_an_exact_one():
    losses = {1: 12.0, 2: 10.0, 3: 10.0, 4: 13.5, 5: 30.0, 6: 15.0}
    places = ranked(((n, Score(v, v - 2, v + 2)) for n, v in losses.items()), METRICS["mse"])
    assert [(p.submission, p.rank, p.tie) for p in places] == [
        (2, 1, (1, 3)),
        (3, 2, (1, 3)),
        (1, 3, (1, 3)),
        (4, 4, (4, 5)),
        (6, 5, (4, 5)),
        (5, 6, (6, 6)),
    ]


def test_no_two_entrants_share_an_alias(world):
    aliases = Aliases(world.lab, world.task)
    assert len({aliases.of(number) for number in range(5000)}) == 5000


def test_there_is_no_leaderboard_until_the_instructor_sets_one_up(world, as_):
    url, client = reverse("leaderboard", args=[world.course.id, "lab", "line"]), as_(world.student)
    assert client.get(url).status_code == 404
    settings = reverse("teach:competition", args=[world.course.id, "lab"])
    as_(world.instructor).post(settings, {"leaderboard": "aliases"})
    assert "Nobody has a scored submission yet" in text(client.get(url))


def test_under_a_loss_failures_and_staff_never_rank_and_landmarks_are_rows(world, as_):
    doing.set_rules(world, world.lab, leaderboard="names")
    doing.submit(world.lab, world.student, cast.STARTER)
    doing.submit(world.lab, world.student, b"raise ValueError")
    doing.submit(world.lab, world.classmate, b"def predict(X): return [float('nan')] * len(X)")
    doing.submit(world.lab, world.assistant, cast.REFERENCE)
    url = reverse("leaderboard", args=[world.course.id, "lab", "line"])
    rows = table(as_(world.classmate).get(url))
    assert [row.split()[0] for row in rows] == ["Reference", "1", "Baseline"]
    assert "Test Student" in rows[1]


def test_private_scores_and_names_wait_and_then_the_board_shows_who_moved(world, as_):
    cup, now = Contest(world), timezone.now()
    cup.enter(world.student, cup.right_on(270, 181))
    cup.enter(world.classmate, cup.right_on(210, 247))
    client, staff = as_(world.student), as_(world.assistant)
    scheduling.close_now(world.instructor, cup.work, now)
    extra = Allowance(closes=now + timedelta(days=1))
    scheduling.extend(world.instructor, cup.work, world.classmate, extra, "Ill", now)
    with time_machine.travel(now + timedelta(hours=1)):
        page = client.get(cup.url("leaderboard"), {"rows": "private"})
        assert table(page)[0].endswith("You 0.9 0.861 to 0.929 1")  # Wilson's, for 270 of 300
        assert not any(word in page.content.decode() for word in ("0.603", "0.823", "Classmate"))
        assert "Classmate" in table(staff.get(cup.url("teach:leaderboard"), {"rows": "private"}))[0]
    with time_machine.travel(now + timedelta(days=2)):
        page = client.get(cup.url("leaderboard"))
    first, second, baseline = table(page)
    assert ("0.8233" in first, first.endswith("+1 1")) == (True, True)
    assert ("You 0.6033" in second, second.endswith("-1 1")) == (True, True)
    assert baseline == "Baseline 0.5"
    assert "Who moved" in text(page)
    assert "Classmate" not in page.content.decode()


def test_the_entry_is_the_pick_or_else_the_best_after_a_late_penalty(world, as_):
    now = timezone.now()
    late = [{"days": 2, "penalty": Decimal("0.5")}]
    cup, client = Contest(world, closes=now + timedelta(hours=1), late=late), as_(world.student)
    weak, _ = (cup.enter(world.student, cup.right_on(n, 0)) for n in (180, 240))
    with time_machine.travel(now + timedelta(days=1)):
        cup.enter(world.student, cup.right_on(270, 0))
        assert "You 0.8 " in table(client.get(cup.url("leaderboard")))[0]
        submitting.pick(doing.desk(cup.work, world.student), weak.id)
        assert "You 0.6 " in table(client.get(cup.url("leaderboard")))[0]


def test_close_scores_are_shown_as_a_tie_from_the_same_queries_for_any_class(world, as_):
    cup, client, counts = Contest(world, ladder=False), as_(world.student), []
    for batch in (
        [(world.student, 240)],
        [(cast.enrol(world.course, f"s{n}"), n) for n in (239, 9)],
    ):
        for student, right in batch:
            cup.enter(student, cup.right_on(right, 0))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(cup.url("leaderboard"))
        counts.append(len(queries))
    assert [row.split()[:2] for row in table(page)[:2]] == [["1", "=1–2"], ["2", "=1–2"]]
    assert "=" not in table(page)[-1]
    assert counts[1] <= counts[0]
