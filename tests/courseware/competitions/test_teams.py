from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from courseware.assessments import teams
from courseware.grading import counting, submitting
from courseware.grading.models import Submission
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.competitions.contest import Contest, result_page, table, text


def pair_up(world, work):
    team = teams.create(work, world.student, "Outliers", timezone.now())
    return teams.join(work, world.classmate, team.code, timezone.now())


def test_a_team_shares_its_submissions_pick_mark_and_row(world, as_):
    cup, other = Contest(world, team_size=2), cast.enrol(world.course, "other")
    pair_up(world, cup.work)
    picked = cup.enter(world.student, cup.right_on(180, 210))
    cup.enter(world.classmate, cup.right_on(240, 180))

    def marks():
        return [doing.cell(cup.work, s).earned for s in (world.student, world.classmate, other)]

    assert marks() == [40, 40, None]
    submitting.pick(doing.desk(cup.work, world.classmate), picked.id)
    assert marks() == [60, 60, None]
    client = as_(world.classmate)
    assert "Accuracy 0.6" in text(result_page(client, picked))
    assert result_page(as_(other), picked).status_code == 404
    page = client.get(cup.url("leaderboard"))
    assert [row.split()[:2] for row in table(page)] == [["1", "Team"], ["Baseline", "0.5"]]
    assert "Outliers" not in text(page)
    with pytest.raises(Refused):
        submitting.pick(doing.desk(cup.work, other), picked.id)


def test_a_team_climbs_one_ladder(world, as_):
    cup = Contest(world, team_size=2, ladder=True)
    pair_up(world, cup.work)
    cup.enter(world.student, cup.right_on(240, 0))
    second = cup.enter(world.classmate, cup.right_on(180, 0))
    assert "No clear gain" in text(result_page(as_(world.classmate), second))


@pytest.mark.parametrize("few", [0, 200])
def test_work_stays_with_its_team_and_work_done_alone_follows_its_author(world, monkeypatch, few):
    monkeypatch.setattr(counting, "FEW", few)
    cup, other = Contest(world, team_size=2, submissions=2), cast.enrol(world.course, "other")
    team = pair_up(world, cup.work)
    cup.enter(world.student, cup.right_on(180, 210))
    cup.enter(other, cup.right_on(240, 240))
    teams.assign(world.instructor, cup.work, world.student, None)
    assert [doing.cell(cup.work, s).earned for s in (world.student, world.classmate)] == [None, 60]
    assert doing.desk(cup.work, world.student).quota(timezone.now()).left == 1
    teams.assign(world.instructor, cup.work, other, team)
    assert [doing.cell(cup.work, s).earned for s in (other, world.classmate)] == [80, 80]


@pytest.mark.django_db(transaction=True)
def test_teammates_submitting_at_once_cannot_overspend_their_quota(world):
    doing.set_rules(world, world.lab, team_size=2, submissions=3)
    pair_up(world, world.lab)
    desks = [doing.desk(world.lab, who) for who in (world.student, world.classmate) * 4]
    together = Barrier(len(desks))

    def send(at):
        together.wait(30)
        try:
            submitting.submit(at, "model.py", cast.STARTER, False, timezone.now())
        except Refused as refusal:
            return str(refusal)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(desks)) as pool:
        refusals = [words for words in pool.map(send, desks) if words]
    assert Submission.objects.count() == 3
    assert all("used all" in words for words in refusals)
