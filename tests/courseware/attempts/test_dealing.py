"""Homework shows its solutions, so it and exams deal different variants."""

from importlib import import_module

import pytest
from django.apps import apps

from courseware.attempts import dealing
from courseware.bank.models import Question
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import cast, doing


def dealt(work, students, attempts=1):
    """The variants of "add two", which is the third question of both the quiz and the exam."""
    work = doing.fresh(work)
    numbers = range(1, attempts + 1)
    return {dealing.draw(work, who, n)[2].variant_id for who in students for n in numbers}


def upgrade():
    Question.objects.update(exam_from=None)
    import_module("courseware.attempts.migrations.0003_exam_places").mark_out(apps, None)


@pytest.fixture
def versions(world):
    return world.course.questions.get(slug="add-two").versions


def test_they_share_none_before_or_after_a_grown_class_is_stocked(world):
    homework, exam = dealt(world.quiz, [world.student], 20), dealt(world.exam, [world.student], 20)
    students = [cast.enrol(world.course, f"student{n}") for n in range(12)]
    homework |= dealt(world.quiz, students, 2)
    exam |= dealt(world.exam, students)
    drain()
    stocked = dealt(world.quiz, students), dealt(world.exam, students)
    assert list(map(len, stocked)) == [12, 12]
    assert (homework | stocked[0]).isdisjoint(exam | stocked[1])


def test_an_exam_waits_for_a_variant_of_its_own_unless_there_will_be_no_other(world, versions):
    versions.update(graded_count=1)
    with pytest.raises(Refused, match="still being prepared"):
        doing.start(world.exam, world.student)
    versions.update(exhausted=True)
    assert dealt(world.exam, [world.student]) == dealt(world.quiz, [world.student])


def test_a_generator_that_has_run_dry_keeps_half_for_exams(world, versions):
    versions.update(graded_count=4, exhausted=True)
    homework, exam = (dealt(work, [world.student], 9) for work in (world.quiz, world.exam))
    assert (len(homework), len(exam), homework & exam) == (2, 2, set())


def test_a_second_sitting_passes_over_what_the_student_met_in_the_first(world, versions):
    versions.update(graded_count=4)
    met = doing.sit(world.exam, world.student, {}).slots.get(position=3).variant_id
    assert met not in dealt(world.exam, [world.student], 4)


def test_after_an_upgrade_exams_keep_clear_of_what_homework_dealt_before(world, versions):
    before = versions.get().variants.filter(pool="graded", number__lte=3)
    slots = doing.start(world.quiz, world.student).slots
    slots.filter(position=3).update(variant=before.get(number=3))
    upgrade()
    exam = dealt(world.exam, [world.classmate], 20)
    assert exam.isdisjoint(before.values_list("id", flat=True))
    assert exam.isdisjoint(dealt(world.quiz, [world.classmate], 20))


def test_after_an_upgrade_homework_keeps_clear_of_what_an_exam_dealt_before(world, versions):
    """Such as papers that were printed for next week. Exams had the upper half of the pool."""
    pool = versions.get().variants.filter(pool="graded")
    printed = pool.get(number=4)
    doing.start(world.exam, world.student).slots.filter(position=3).update(variant=printed)
    upgrade()
    homework = dealt(world.quiz, [world.classmate], 40)
    assert homework == {pool.get(number=number).id for number in (0, 2)}
