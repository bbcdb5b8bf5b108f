from django.utils import timezone

from courseware.gradebook import export
from tests.courseware import doing


def test_the_table_has_every_column_and_the_total(world):
    doing.sit(world.quiz, world.student, {1: None, 3: None})
    table = export.table(world.course, timezone.now())
    row = next(row for row in table.rows if row.student == world.student)
    found = {c.title: (c.possible, x.mark) for c, x in zip(table.columns, row.cells, strict=True)}
    assert found == {
        "Sums quiz": (4, 3),
        "Line lab": (10, None),
        "Sums exam": (10, None),
        "Total": (24, 3),
        "Final mark": (24, None),
    }
