"""Changing the marking scheme, and the hand-entered columns."""

import json
from collections.abc import Mapping
from fractions import Fraction
from hashlib import sha256

from django.db import transaction

from courseware.assessments import loading
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook import typed
from courseware.gradebook.models import HandColumn
from courseware.gradebook.reading import text_of
from courseware.refusal import Refused
from grader.authoring.scheme import Scheme

MAX_HAND_COLUMNS = 100
STALE = (
    "Somebody else changed the scheme meanwhile, so yours was not saved. "
    "Open the page afresh to see theirs."
)


def revision(course: Course) -> str:
    """Changes whenever the scheme does, or the place of a hand-entered column in it."""
    places = list(course.hand_columns.filter(removed=False).values_list("id", "category", "counts"))
    return sha256(json.dumps([course.scheme, places], sort_keys=True).encode()).hexdigest()


@transaction.atomic
def save_scheme(
    by: Enrolment, scheme: Scheme, places: Mapping[int, str | None], replaces: str
) -> None:
    """`places` gives each hand-entered column's category, or None to leave it out."""
    course = loading.lock(by.course)
    if revision(course) != replaces:
        raise Refused(STALE)
    before = json.dumps(course.scheme, ensure_ascii=False)
    course.scheme = by.course.scheme = scheme.as_json()
    course.save(update_fields=["scheme"])
    for column_id, title in places.items():
        column = course.hand_columns.filter(id=column_id)
        column.update(category=title or "", counts=title is not None)
    if revision(course) != replaces:
        audit.record(by, "Changed the marking scheme", f"It was {before}")


def _values(course: Course, column: HandColumn) -> list[typed.Value]:
    entered = typed.standing(list(course.enrolments.all()), columns=[column])
    return [each.value for each in entered.values() if each.value is not None]


@transaction.atomic
def save_column(by: Enrolment, column: HandColumn) -> None:
    course = loading.lock(by.course)
    others = course.hand_columns.filter(removed=False).exclude(id=column.id or 0)
    if others.count() >= MAX_HAND_COLUMNS:
        raise Refused(f"A course has at most {MAX_HAND_COLUMNS} hand-entered columns.")
    if column.title.casefold() in map(str.casefold, others.values_list("title", flat=True)):
        raise Refused(f"There is a column called {column.title} already.")
    if column.id:
        if course.hand_columns.filter(id=column.id, removed=True).exists():
            raise Refused("Somebody has just removed this column. Nothing was saved.")
        highest = max((v for v in _values(course, column) if isinstance(v, Fraction)), default=0)
        if highest > Fraction(column.points):
            raise Refused(f"A student has {text_of(Fraction(highest))} here. Lower that first.")
    verb, shown = "Changed" if column.id else "Added", "released" if column.released else "hidden"
    column.course = course
    column.save()
    points = text_of(Fraction(column.points))
    audit.record(by, f"{verb} the column {column}: {points} points, {shown}")


@transaction.atomic
def remove_column(by: Enrolment, column: HandColumn) -> None:
    """Only an empty column goes, so that no mark is lost with it."""
    course = loading.lock(by.course)
    if _values(course, column):
        raise Refused(f"{column} holds marks. Clear them first, or set it to count for nothing.")
    column.removed = True
    column.save(update_fields=["removed"])
    audit.record(by, f"Removed the column {column}")
