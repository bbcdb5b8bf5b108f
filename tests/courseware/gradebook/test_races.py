"""Changes to the gradebook at the same moment, on connections of their own."""

from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest

from courseware.gradebook import arranging, entering
from courseware.gradebook.models import TypedMark
from courseware.refusal import Refused
from tests.courseware.racing import overlap


def typing(world, column, points):
    change = entering.Change(world.student, Fraction(points), 0)
    return partial(entering.enter, world.assistant, column, [change])


@pytest.mark.django_db(transaction=True)
def test_the_second_mark_for_a_cell_is_a_conflict(world, desk):
    column = desk.column(desk.add())
    outcome = overlap(typing(world, column, 7), typing(world, column, 3))
    assert isinstance(outcome.second, entering.Conflict)
    assert [mark.value for mark in TypedMark.objects.all()] == ["7"]


@pytest.mark.django_db(transaction=True)
def test_no_mark_is_saved_into_a_column_that_is_being_removed(world, desk):
    column = desk.column(desk.add())
    remove = partial(arranging.remove_column, world.instructor, column.source)
    assert isinstance(overlap(remove, typing(world, column, 7)).second, Refused)
    assert not TypedMark.objects.exists()


def test_a_mark_checked_against_a_columns_old_points_is_refused(world, desk):
    column = desk.column(desk.add(points=10))
    column.source.points = Decimal(5)
    arranging.save_column(world.instructor, column.source)
    with pytest.raises(Refused, match="has just been changed"):
        typing(world, column, 7)()


def test_a_columns_title_is_taken_in_any_case_of_any_script(desk):
    desk.add("Exposé")
    with pytest.raises(Refused, match="already"):
        desk.add("EXPOSÉ")
