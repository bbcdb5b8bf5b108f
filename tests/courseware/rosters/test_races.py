"""Merges and imports at the same moment as other work, on connections of their own."""

from functools import partial

import pytest

from courseware.courses import people
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from courseware.rosters import merging, uploads
from tests.courseware import doing
from tests.courseware.racing import overlap
from tests.courseware.rosters import steps

pytestmark = pytest.mark.django_db(transaction=True)


def merge(world, kept, spare):
    return partial(merging.merge, world.instructor, [(kept, spare)])


def test_a_merge_sees_an_exam_that_is_just_being_started(world):
    start = partial(doing.start, world.exam, world.classmate)
    outcome = overlap(start, merge(world, world.student, world.classmate))
    assert "has an attempt under way" in str(outcome.second)


def test_opposite_merges_leave_one_student_with_all_the_work(world):
    doing.sit(world.quiz, world.student, {1: None})
    one, other = world.student, world.classmate
    overlap(merge(world, one, other), merge(world, other, one))
    [left] = people.students(world.course)
    assert doing.cell(world.quiz, left).earned == 1


def test_a_roster_confirmed_in_two_tabs_adds_each_person_once(world):
    found = [steps.previewed(world.instructor, "Username\nnewcomer\n") for _ in range(2)]
    confirm = [partial(uploads.confirm, u.by, u, u.preview["fingerprint"], False) for u in found]
    assert isinstance(overlap(*confirm).second, Refused)
    drain()
    assert people.students(world.course).count() == 3
