"""Canvas finds a student by its own ID, then by the SIS ones, and a column by "(id)" or title."""

import re
from collections.abc import Iterator
from decimal import Decimal

from courseware.gradebook.sheets import Value
from courseware.rosters.systems.contract import Existing, Sheet, System, verbatim

WHO = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
RESERVED = {*WHO, "LastName", "FirstName", "Integration ID", "Root Account"}
_DROPPED = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")  # without a word


def _existing(heading: str) -> Existing | None:
    found = re.fullmatch(r"(.+) \((\d+)\)", heading)
    return Existing(_DROPPED.sub(r"\1-\2", heading), found[1]) if found else None


def _new_heading(title: str, possible: Decimal) -> str:
    title = re.sub(r"\((\d+)\)$", r"[\1]", title)  # or "Exam (2026)" would fill assignment 2026
    return f"{title} marks" if title in RESERVED else _DROPPED.sub(r"\1-\2", title)


def _write(sheet: Sheet) -> Iterator[list[Value]]:
    yield [*WHO, *(heading for heading, _ in sheet.columns)]
    yield ["    Points Possible", "", "", "", "", *(possible for _, possible in sheet.columns)]
    for who, marks in sheet.rows:
        name = ", ".join(filter(None, (who.last_name, who.first_name)))
        keys = map(verbatim, (who.canvas_id, who.student_id, who.username))
        yield [name, *keys, who.section, *marks]


SYSTEM = System(
    "canvas",
    "Canvas",
    "In Canvas, open Grades and choose Import. It sets each column's points to the ones here.",
    ("canvas_id", "student_id", "username"),
    _write,
    _new_heading,
    _existing,
    any_key=True,
    excused="EX",
)
