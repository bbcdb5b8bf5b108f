"""Overrides, hand-entered columns and the grid."""

import re
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from courseware.accounts.models import User
from courseware.attempts.marking import retotal
from courseware.courses import people
from courseware.gradebook import entering, export, reading
from courseware.gradebook.cells import State
from courseware.gradebook.models import HandColumn, TypedMark
from courseware.refusal import Refused
from tests.courseware import doing


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, Fraction(15, 2)) for text in ("7.5", " 7,5 ", "75%", "75 %", "7.5/10", "７.５")),
        ("7.300000000000001", Fraction(73, 10)),
        ("1.250", Fraction(5, 4)),
        ("0", 0),
        ("EX", State.EXCUSED),
        ("Absent", State.MISSING),
        ("", None),
    ],
)
def test_a_mark_is_read_as_people_write_it(text, expected):
    assert reading.read(text, Fraction(10)) == expected


@pytest.mark.parametrize(
    ("text", "possible", "cause"),
    [
        ("1,250", 10, "could be a decimal or 1250"),
        ("1.250", 2000, "could be a decimal or 1250"),
        ("7/20", 10, "not out of 10"),
        *((text, 10, "not between 0 and 10") for text in ("10.01", "−1", "1e300", "101%")),
        *((text, 10, "is no mark") for text in ("nan", "inf", "7-Oct", "A")),
    ],
)
def test_a_doubtful_mark_is_refused_with_its_cause(text, possible, cause):
    with pytest.raises(reading.Unusable, match=cause):
        reading.read(text, Fraction(possible))


def test_an_override_outlasts_a_regrade_and_every_page_and_export_agrees(world, desk, as_):
    attempt = doing.sit(world.quiz, world.student, {1: None})
    desk.type("quiz", world.student, "3.75")
    attempt.slots.update(credit=Fraction(1, 2))
    retotal(attempt)
    ids, student = [world.course.id], world.student
    for who, name, args in [
        (student, "marks", ids),
        (student, "assessment", [*ids, "quiz"]),
        (world.assistant, "teach:gradebook", ids),
        (world.assistant, "teach:person", [*ids, student.id]),
        (world.assistant, "teach:student_work", [*ids, "quiz", student.id]),
    ]:
        assert "3.75" in as_(who).get(reverse(name, args=args)).text, name
    assert export.table(world.course, timezone.now(), [student]).rows[0].cells[0].mark == 3.75
    desk.type("quiz", student, "")
    assert doing.cell(world.quiz, student).mark == 2


def test_an_override_needs_a_reason_which_the_audit_trail_keeps(world, desk):
    with pytest.raises(Refused, match="reason"):
        desk.type("quiz", world.student, "3", reason=" ")
    desk.type("quiz", world.student, "3", reason="The key was unclear")
    entry = world.course.audit.first()
    assert entry.what == "Typed marks for Sums quiz: Test Student from nothing typed to 3"
    assert entry.why == "The key was unclear"


def opened(client, url):
    """The grid's form as a browser would send it back."""
    fields = re.findall(r'<input[^>]* name="([^"]+)" value="([^"]*)"', client.get(url).text)
    return dict(fields) | {"student": [value for name, value in fields if name == "student"]}


@pytest.fixture
def grid(world, desk):
    world.key = desk.add()
    return reverse("teach:gradebook_column", args=[world.course.id, world.key])


def marks(world, desk):
    return [desk.account(who).cells[world.key].mark for who in (world.student, world.classmate)]


def test_two_people_fill_different_cells_of_one_page(world, desk, grid, as_):
    first, second = as_(world.instructor), as_(world.assistant)
    mine, theirs = opened(first, grid), opened(second, grid)
    second.post(grid, theirs | {f"mark-{world.classmate.id}": "4"})
    first.post(grid, mine | {f"mark-{world.student.id}": "0"})
    assert marks(world, desk) == [0, 4]


def test_nobody_overwrites_a_mark_that_they_have_not_seen(world, desk, grid, as_):
    client, one, other = as_(world.instructor), world.student.id, world.classmate.id
    mine = opened(client, grid) | {f"mark-{one}": "7", f"mark-{other}": "8"}
    desk.type(world.key, world.student, "4")
    page = client.post(grid, mine).text
    assert marks(world, desk) == [4, None]
    assert "It is now 4." in page
    again = dict(re.findall(r'name="((?:mark|was|revision)-\d+)" value="([^"]*)"', page))
    client.post(grid, mine | again)
    assert marks(world, desk) == [7, 8]


def test_one_unreadable_cell_saves_nothing_and_loses_nothing(world, desk, grid, as_):
    client = as_(world.assistant)
    typed = {f"mark-{world.student.id}": "6.5", f"mark-{world.classmate.id}": "65"}
    page = client.post(grid, opened(client, grid) | typed).text
    assert marks(world, desk) == [None, None]
    assert 'value="6.5"' in page
    assert "65 is not between 0 and 10" in page


def test_the_grid_takes_no_marks_for_people_outside_the_class(world, grid, as_):
    who = world.outsider.id
    as_(world.instructor).post(grid, {"student": who, f"mark-{who}": "5"})
    assert not TypedMark.objects.exists()


def test_a_column_with_marks_is_neither_removed_nor_shrunk_below_them(world, desk, grid, as_):
    client, column = as_(world.instructor), HandColumn.objects.get()
    url = reverse("teach:gradebook_settings", args=[world.course.id, column.id])
    desk.type(world.key, world.student, "8")
    assert "A student has 8 here" in client.post(url, {"title": "Oral", "points": 5}).text
    assert "holds marks" in client.post(url, {"remove": 1}).text
    desk.type(world.key, world.student, "")
    client.post(url, {"remove": 1})
    assert world.key not in desk.account(world.student).cells


def test_a_whole_class_is_typed_in_as_many_queries_as_two_students(world, desk):
    users = User.objects.bulk_create(User(username=f"student{n}") for n in range(300))
    people.enrol(world.course, users)
    everyone, counts = list(people.students(world.course)), []
    for key, students in (("quiz", everyone[:2]), ("lab", everyone)):
        column, marks = desk.column(key), {s.id: Fraction(s.id % 12, 3) for s in students}
        changes = [entering.Change(s, marks[s.id], 0) for s in students]
        with CaptureQueriesContext(connection) as queries:
            entering.enter(world.instructor, column, changes, "Sat on paper")
        counts.append(len(queries))
        assert {k: v.value for k, v in entering.standing(column, students).items()} == marks
    assert counts[0] == counts[1]
