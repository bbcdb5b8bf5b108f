"""A team's members and marker at the same moment, on connections of their own."""

from fractions import Fraction
from functools import partial

import pytest
from django.utils import timezone

from courseware.assessments import teams
from courseware.gradebook.cells import State
from courseware.projects import scoring, totals, uploading
from courseware.projects.parties import party_of
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.racing import overlap

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def project(world):
    items = [{"criterion": "Report", "points": 5}]
    work = scenes.declare(world, "project", items, purpose="project", team_size=2)
    world.team = teams.create(work, world.student, "Residuals", timezone.now())
    return work


def test_two_students_cannot_both_take_a_teams_last_place(world, project):
    rivals, now = (world.classmate, cast.enrol(world.course, "third")), timezone.now()
    outcome = overlap(*(partial(teams.join, project, who, world.team.code, now) for who in rivals))
    assert "is full" in str(outcome.second)


def test_a_file_sent_while_the_project_is_marked_makes_it_wait_again(world, project):
    now = timezone.now()

    def send(content):
        uploading.hand_in(project, world.student, [uploading.Sent("report.pdf", content)], now)

    send(b"A draft")
    scores = totals.scores_of(party_of(project, world.student))
    entries = {None: scoring.Entry({scores.criteria[0].key: Fraction(1)})}
    mark = partial(scoring.save, world.assistant, project, world.student, entries)
    overlap(partial(mark, scoring.stamp(scores), now), partial(send, b"The report"))
    cell = doing.cell(project, world.student)
    assert (cell.state, cell.earned) == (State.WAITING, 5)
