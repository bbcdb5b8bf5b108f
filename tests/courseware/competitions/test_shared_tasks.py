"""A second assessment with the same task tells no more than the first."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from courseware.attempts.release import Releases
from courseware.competitions.arranging import arrange
from courseware.editing import assembling, copying, updating
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from grader.authoring.folder import load_course
from tests.courseware import doing
from tests.courseware.cast import FOLDER


def rehearsal(world):
    edited = {"title": "Rehearsal", "purpose": "practice", "items": [{"task": "line"}]}
    slug = assembling.save(world.instructor, "", "", edited, timezone.now())
    return world.course.assessments.get(slug=slug)


def compete(world, work, ladder):
    arrange(world.instructor, doing.fresh(work), "aliases", ladder, timezone.now())


def test_new_work_with_a_competitions_task_takes_its_ladder(world):
    compete(world, world.lab, True)
    assert rehearsal(world).policy.ladder


def test_the_ladder_is_switched_wherever_the_task_is(world):
    other = rehearsal(world)
    for ladder in (True, False):
        compete(world, world.lab, ladder)
        policy = doing.fresh(other).policy
        assert (policy.ladder, policy.leaderboard) == (ladder, "off")
        assert not doing.fresh(world.quiz).policy.ladder


def test_a_folder_cannot_put_a_competitions_task_in_work_without_the_ladder(world):
    compete(world, world.lab, True)
    folder = load_course(FOLDER)
    lab = next(each for each in folder.assessments if each.slug == "lab")
    twin = lab.model_copy(update={"slug": "twin", "title": "Twin"})
    with pytest.raises(Refused, match="Twin would show the scores"):
        updating.plan(world.course, replace(folder, assessments=(*folder.assessments, twin)))


def test_next_term_keeps_the_leaderboard_and_the_ladder(world):
    compete(world, world.lab, True)
    me = copying.start_course(world.instructor.user, "Next", "UTC", False, world.course)
    drain()
    policy = me.course.assessments.get(slug="lab").policy
    assert (policy.leaderboard, policy.ladder) == ("aliases", True)


@pytest.mark.parametrize("purpose", ["practice", "homework"])
def test_private_scores_wait_for_all_graded_work_with_the_task(world, purpose):
    def private(work):
        work = doing.fresh(work)
        return Releases(world.course, [work], timezone.now()).of(work).private

    other, past = rehearsal(world), timezone.now() - timedelta(hours=1)
    world.course.assessments.filter(id=other.id).update(purpose=purpose)
    doing.set_rules(world, other, closes=past)
    assert not private(other)
    doing.set_rules(world, world.lab, closes=past)
    assert (private(other), private(world.lab)) == (True, True)
    doing.set_rules(world, other, closes=None)
    assert private(world.lab) is (purpose == "practice")
