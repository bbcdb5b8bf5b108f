"""Moodle asks which column is which. One unknown student or one word for a mark stops it all."""

from collections import UserString
from collections.abc import Iterator

from courseware.gradebook.sheets import Value
from courseware.rosters.systems.contract import Sheet, System, verbatim

KEYS = {"email": "Email address", "student_id": "ID number", "username": "Username"}
NO_MARK = UserString("-")  # it reads this as no mark in a new column too


def _write(sheet: Sheet) -> Iterator[list[Value]]:
    yield [KEYS[sheet.key], "First name", "Last name", *(heading for heading, _ in sheet.columns)]
    for who, marks in sheet.rows:
        yield [verbatim(getattr(who, sheet.key)), who.first_name, who.last_name, *marks]


SYSTEM = System(
    "moodle",
    "Moodle",
    "In Moodle, open Grades, then Import. Identify users by the first column, and map each "
    "column of marks to a grade item with the same maximum.",
    tuple(KEYS),
    _write,
    lambda title, possible: f"{title} (out of {possible:f})",
    excused=NO_MARK,
    no_mark=NO_MARK,
)
