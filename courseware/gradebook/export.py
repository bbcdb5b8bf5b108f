"""The whole gradebook as rows, for download."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.courses.models import Course
from courseware.courses.people import students
from courseware.exact import rounded
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.sheets import Value


def _value(cell: Cell) -> Value:
    if cell.state is State.MARKED and cell.earned is not None:
        return rounded(cell.earned)
    return None if cell.state is State.NOT_YET else cell.state.replace("_", " ")


def rows(course: Course, now: datetime) -> Iterator[list[Value]]:
    assessments = list(published(course).exclude(purpose=Purpose.PRACTICE))
    people = list(students(course))
    book = Book(course, assessments, people, now)
    titles = [f"{a.title} (out of {rounded(a.points)})" for a in assessments]
    yield ["Last name", "First name", "Username", "Student ID", "Email", *titles, "Total"]
    for student in people:
        user, marks = student.user, [book.cell(a, student) for a in assessments]
        total = rounded(sum((cell.earned or 0 for cell in marks), Fraction(0)))
        who = [user.last_name, user.first_name, user.username, user.student_id, user.email]
        yield [*who, *map(_value, marks), total]
