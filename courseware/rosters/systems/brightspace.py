"""Brightspace wants keys, columns of points and a closing column, and no names."""

import re
from collections.abc import Iterator

from courseware.gradebook.sheets import Value
from courseware.rosters.systems.contract import Existing, Sheet, System, points

KEYS = {"student_id": "OrgDefinedId", "username": "Username"}


def _existing(heading: str) -> Existing | None:
    found = re.fullmatch(r"(.+) Points Grade(?: <(.*)>)?", heading)
    most = re.search(r"MaxPoints:([\d.,]+)", heading)
    return Existing(heading, found[1], points(most and most[1])) if found else None


def _write(sheet: Sheet) -> Iterator[list[Value]]:
    whole = [key for key in KEYS if all(getattr(who, key) for who, _ in sheet.rows)]
    titles = (heading for heading, _ in sheet.columns)
    yield [*(KEYS[key] for key in whole), *titles, "End-of-Line Indicator"]
    for who, marks in sheet.rows:
        yield [*(f"#{getattr(who, key)}" for key in whole), *marks, "#"]


SYSTEM = System(
    "brightspace",
    "Brightspace",
    "In Brightspace, open Grades and choose Import. Tick the box that creates new grade items, "
    "and give each the maximum shown here.",
    tuple(KEYS),
    _write,
    lambda title, possible: f"{title} Points Grade",
    _existing,
)
