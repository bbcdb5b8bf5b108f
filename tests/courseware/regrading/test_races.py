"""A regrade's switch against other writes, on connections of their own."""

from fractions import Fraction

import pytest
from django.utils import timezone

from courseware.bank import versions
from courseware.editing import questions as editing
from courseware.editing.turns import Stale
from courseware.grading.models import Result
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from courseware.marking import overrides
from courseware.refusal import Refused
from courseware.regrading import deciding, set_aside
from tests.courseware import cast, doing
from tests.courseware.racing import overlap
from tests.courseware.regrading import steps

pytestmark = pytest.mark.django_db(transaction=True)


def agreed_key(world):
    """The next job makes 5 the key of the quiz's second question, which is worth 1 point."""
    regrade = steps.previewed(steps.propose_key(world, "5"))
    deciding.apply(world.instructor, regrade, regrade.edition, "It was wrong")
    return regrade


@pytest.mark.parametrize("switch_first", [True, False])
def test_a_hand_in_during_the_switch_is_marked_by_the_new_key(world, switch_first):
    attempt = doing.start(world.quiz, world.student)
    doing.answer(attempt, 2, "5")
    agreed_key(world)
    both = [lambda: doing.hand_in(attempt), drain]
    overlap(*reversed(both) if switch_first else both)
    assert doing.cell(world.quiz, world.student).earned == 1


def test_an_override_during_the_switch_is_kept_beside_the_new_credit(world):
    slot = doing.sit(world.quiz, world.student, {2: "5"}).slots.get(position=2)
    agreed_key(world)
    half, now = Fraction(1, 2), timezone.now()
    overlap(drain, lambda: overrides.set_points(world.assistant, slot, half, "None", "Why", now))
    slot.refresh_from_db()
    assert (slot.credit, doing.cell(world.quiz, world.student).earned) == (1, half)


def test_an_edit_saved_during_the_switch_does_not_replace_the_corrected_key(world):
    doing.sit(world.quiz, world.student, {2: "5"})
    row = steps.question(world)
    old, seen = versions.authored_question(row.latest), editing.stamp(row)
    agreed_key(world)

    def reword():
        content = old.content | {"explanation": "Reworded."}
        editing.save(world.instructor, row.slug, seen, old.topic, old.use, content)

    assert isinstance(overlap(drain, reword).second, Stale)


def test_two_clicks_grade_a_submission_again_once(world):
    submission = doing.submit(world.lab, world.student, cast.REFERENCE)
    Result.objects.update(status="platform_error")

    def again():
        set_aside.grade_again(world.assistant, submission)

    assert isinstance(overlap(again, again).second, Refused)
    assert Job.objects.filter(kind="grade", finished=None).count() == 1
