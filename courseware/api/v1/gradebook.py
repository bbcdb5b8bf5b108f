"""Everybody's marks: reading, exporting and setting them."""

from collections import Counter
from typing import Annotated, Literal

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from ninja import Query
from pydantic import Field

from courseware.accounts.models import User
from courseware.api.errors import unusable
from courseware.api.routing import call
from courseware.api.shapes import Mark, Page, Paging, Points, Reply, Sent, mark_of
from courseware.api.v1.people import Person, person_of
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook import entering, export, reading
from courseware.gradebook.columns import Column, columns_of
from courseware.gradebook.typed import Typed
from courseware.prepared import MAX_ID
from courseware.teach.views import gradebook as pages

MAX_MARKS = 1000  # in one request
ColumnKey = Annotated[str, Field(max_length=80, description="A slug, or `hand.N`.")]


class Heading(Reply):
    key: str
    title: str
    possible: Points
    kind: Literal["assessment", "hand", "category", "total", "final"]


class Row(Reply):
    student: Person
    marks: dict[str, Mark] = Field(description="By the column's key.")
    label: str
    passed: bool | None
    locked: bool


class Gradebook(Page[Row]):
    columns: list[Heading]


class TypedMark(Reply):
    student: str = Field(description="Their username.")
    mark: str = Field(description="Empty where nothing is typed.")
    revision: int


class NewMark(Sent):
    student: str = Field(max_length=150, description="Their username.")
    mark: float | Annotated[str, Field(max_length=100)] | None = Field(
        description="Points, “80%”, “excused” or “missing”. Null takes away what was typed."
    )
    replaces: int | None = Field(
        None,
        ge=0,
        le=MAX_ID,
        description="The revision that you last saw. Give it to be sure of overwriting no other.",
    )


class NewMarks(Sent):
    marks: list[NewMark] = Field(max_length=MAX_MARKS)
    reason: str = Field(
        "", max_length=entering.MAX_REASON, description="Needed to override an assessment's marks."
    )


class Changed(Reply):
    changed: int


@call("GET /gradebook", staff)
def read_gradebook(request: HttpRequest, me: Enrolment, paging: Query[Paging]) -> Gradebook:
    """Every student's marks, released or not, with totals and final marks."""
    people, rest = paging.cut(students(me.course))
    table = export.table(me.course, timezone.now(), people)
    keys = [column.key for column in table.columns]
    cells = {id(cell): cell for row in table.rows for cell in row.cells}  # many share one
    marks = {identity: mark_of(cell) for identity, cell in cells.items()}
    rows = [
        Row.of(
            row,
            student=person_of(row.student),
            marks={key: marks[id(cell)] for key, cell in zip(keys, row.cells, strict=True)},
        )
        for row in table.rows
    ]
    return Gradebook.of(columns=table.columns, items=rows, **rest)


@call("GET /gradebook.{slug:suffix}", staff)
def export_gradebook(
    request: HttpRequest, me: Enrolment, suffix: Literal["csv", "xlsx"]
) -> HttpResponseBase:
    """The whole gradebook as a spreadsheet."""
    return pages.download(request, course=me.course_id, suffix=suffix)


def _column(me: Enrolment, key: str) -> Column:
    if found := next((each for each in columns_of(me.course) if each.key == key), None):
        return found
    raise Http404


@call("GET /gradebook/{slug}", staff)
def list_typed_marks(
    request: HttpRequest, me: Enrolment, slug: ColumnKey, paging: Query[Paging]
) -> Page[TypedMark]:
    """What staff have typed into one column."""
    column, (people, rest) = _column(me, slug), paging.cut(students(me.course))
    typed = entering.standing(column, people)
    items = [
        TypedMark(
            student=each.user.username,
            mark=reading.text_of(typed[each.id].value),
            revision=typed[each.id].revision,
        )
        for each in people
    ]
    return Page[TypedMark](items=items, **rest)


def _change(new: NewMark, student: Enrolment, column: Column, now: Typed) -> entering.Change:
    # A number is never ambiguous, as the text 1.125 can be.
    text = f"{new.mark:.{reading.PLACES}f}" if isinstance(new.mark, float) else new.mark or ""
    replaces = now.revision if new.replaces is None else new.replaces
    return entering.Change(student, reading.read(text, column.possible), replaces)


@call("PATCH /gradebook/{slug}", staff)
def set_marks(request: HttpRequest, me: Enrolment, slug: ColumnKey, body: NewMarks) -> Changed:
    """Type marks into one column. All of them are saved, or none."""
    column, names = _column(me, slug), [User.normalize_username(m.student) for m in body.marks]
    found = {
        each.user.username: each for each in students(me.course).filter(user__username__in=names)
    }
    standing, changes = entering.standing(column, list(found.values())), []
    faults = [f"{name} is named twice." for name, times in Counter(names).items() if times > 1]
    for name, new in zip(names, body.marks, strict=True):
        if name not in found:
            faults.append(f"No student of this course has the username “{name}”.")
            continue
        try:
            changes.append(_change(new, found[name], column, standing[found[name].id]))
        except reading.Unusable as error:
            faults.append(f"{name}: {error}")
    if faults:
        raise unusable(["Nothing was saved.", *faults])
    return Changed(changed=entering.enter(me, column, changes, body.reason))
