"""Blackboard finds a student by username alone, and a column by the "|id" that ends its heading."""

import re
from collections.abc import Iterator

from courseware.gradebook.sheets import Value
from courseware.rosters.systems.contract import Existing, Sheet, System, points, verbatim


def _existing(heading: str) -> Existing | None:
    found = re.fullmatch(r"(.+?) ?(?:\[([^\[\]]*)\] ?)?\|\d+", heading)
    if found is None or "up to" in (found[2] or ""):  # which marks a calculated column
        return None
    most = re.search(r"\d[\d.,]*", found[2] or "")
    return Existing(heading, found[1], points(most and most[0]))


def _write(sheet: Sheet) -> Iterator[list[Value]]:
    titles = (heading for heading, _ in sheet.columns)
    yield ["Last Name", "First Name", "Username", "Student ID", *titles]
    for who, marks in sheet.rows:
        keys = map(verbatim, (who.username, who.student_id))
        yield [who.last_name, who.first_name, *keys, *marks]


SYSTEM = System(
    "blackboard",
    "Blackboard",
    "In Blackboard's gradebook, choose Upload. A new column arrives as text worth no points: "
    "edit it there, or make it first and import a fresh download here.",
    ("username",),
    _write,
    lambda title, possible: title.replace("|", "/"),
    _existing,
)
