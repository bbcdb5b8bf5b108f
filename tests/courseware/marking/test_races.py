"""Markers who save at the same moment, on connections of their own."""

from fractions import Fraction
from functools import partial

import pytest
from django.utils import timezone

from courseware.marking import overrides, piles, revising, verdicts
from tests.courseware import doing
from tests.courseware.marking import scenes
from tests.courseware.racing import overlap

pytestmark = pytest.mark.django_db(transaction=True)


def ticking(marker, slot, place):
    """Saves a page drawn now, with one criterion ticked. They are worth 4 and 2."""
    ticket, rubric = piles.ticket_for(slot), scenes.rubric_of(slot)
    entries = {rubric.section: verdicts.Entry(frozenset({rubric.items.all()[place].id}))}
    seen = verdicts.stamp(ticket, [rubric])
    return partial(verdicts.save, marker, ticket, entries, seen, timezone.now())


def test_the_second_marker_of_an_answer_is_told_of_the_first(world):
    slot = scenes.essay(world, world.student)
    outcome = overlap(ticking(world.assistant, slot, 0), ticking(world.instructor, slot, 1))
    assert "has just marked this answer" in str(outcome.second)
    assert doing.cell(world.exam, world.student).earned == 4


def test_marks_for_two_questions_of_an_attempt_both_reach_its_total(world):
    slot = scenes.essay(world, world.student)
    other, now = slot.attempt.slots.get(position=1), timezone.now()
    override = partial(overrides.set_points, world.instructor, other, Fraction(1), "None", "", now)
    overlap(override, ticking(world.assistant, slot, 0))
    assert doing.cell(world.exam, world.student).mark == 5


def test_a_rubrics_change_reaches_an_answer_marked_at_that_moment(world):
    slot = scenes.essay(world, world.student)
    rubric = scenes.rubric_of(slot)
    item = rubric.items.first()
    edits = [revising.Edit(item.id, item.text, Fraction(5, 6))]
    change = partial(revising.change, world.instructor, rubric, edits, rubric.revision, "Why")
    overlap(ticking(world.assistant, slot, 0), change)
    assert doing.cell(world.exam, world.student).mark == 5
