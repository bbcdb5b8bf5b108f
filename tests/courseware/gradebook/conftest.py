from decimal import Decimal

import pytest
from django.utils import timezone

from courseware.gradebook import arranging, entering, reading
from courseware.gradebook.columns import columns_of
from courseware.gradebook.ledger import Ledger
from courseware.gradebook.models import HandColumn, hand_key


class Desk:
    """What an instructor does with the gradebook, in a line each."""

    def __init__(self, world):
        self.world = world

    def column(self, key):
        return next(column for column in columns_of(self.world.course) if column.key == key)

    def type(self, key, student, text, reason="An appeal"):
        column = self.column(key)
        revision = entering.standing(column, [student])[student.id].revision
        change = entering.Change(student, reading.read(text, column.possible), revision)
        entering.enter(self.world.instructor, column, [change], reason)

    def add(self, title="Oral", points=10, **more):
        column = HandColumn(title=title, points=Decimal(points), **more)
        arranging.save_column(self.world.instructor, column)
        return hand_key(column.id)

    def scheme(self, **scheme):
        course = self.world.course
        type(course).objects.filter(id=course.id).update(scheme=scheme)
        course.scheme = self.world.instructor.course.scheme = scheme

    def account(self, student, as_student=False):
        self.world.course.refresh_from_db()
        return Ledger(self.world.course, [student], timezone.now(), as_student).account(student)


@pytest.fixture
def desk(world):
    return Desk(world)
