"""Who is in a course, and importing a roster."""

from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Query, UploadedFile
from pydantic import Field

from courseware.api.errors import unusable
from courseware.api.routing import call
from courseware.api.shapes import Id, Page, Paging, Progress, Reply, Sent, one_of
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment, Role
from courseware.rosters import listed, uploads
from courseware.rosters.headings import DETAILS
from courseware.rosters.models import Upload

BUSY = (Upload.State.READING, Upload.State.IMPORTING)


class Person(Reply):
    id: int = Field(description="Of their place in this course.")
    username: str
    first_name: str
    last_name: str
    email: str
    student_id: str
    role: Role
    active: bool = Field(description="False once they are dropped.")


class RosterLine(Reply):
    kind: str = Field(description="`add`, `change`, `drop`, `skip` or `note`.")
    who: str
    what: str


class Roster(Reply):
    id: int
    name: str
    state: str = one_of(Upload.State)
    busy: bool = Field(description="A job is at work on it. Read it again until this is false.")
    job: Progress | None
    problem: str
    columns: list[str] = Field(description="The file's headings.")
    mapping: dict[str, int] | None = Field(description="The column of each detail, from 0.")
    counts: dict[str, int] = Field(description="Of `adds`, `changes`, `drops` and `unchanged`.")
    fingerprint: str = Field(description="Names this preview.")
    lines: Page[RosterLine]


class Columns(Sent):
    mapping: dict[str, Annotated[int, Field(ge=0)]] = Field(
        max_length=len(DETAILS), description=f"The column, from 0, of any of {', '.join(DETAILS)}."
    )


class Confirmation(Sent):
    fingerprint: str = Field(max_length=64, description="Of the preview that you read.")
    drop: bool = Field(False, description="Drop the students whom the file leaves out.")


def person_of(place: Enrolment) -> Person:
    return Person.of(place.user, id=place.id, role=place.role, active=place.active)


@call("GET /people", staff)
def list_people(request: HttpRequest, me: Enrolment, paging: Query[Paging]) -> Page[Person]:
    """Students and staff, dropped ones too, in the order in which they came."""
    return paging.of(listed.everyone(me.course).order_by("id"), Person, person_of)


def _find(me: Enrolment, roster_id: int) -> Upload:
    return get_object_or_404(me.course.roster_uploads.select_related("job"), id=roster_id)


def _roster(found: Upload, paging: Paging) -> Roster:
    preview = found.preview
    lines = preview.get("lines", [])
    return Roster.of(
        found,
        busy=found.state in BUSY,
        columns=[heading for heading, _ in found.columns],
        counts={name: count for name, count in preview.items() if isinstance(count, int)},
        fingerprint=preview.get("fingerprint", ""),
        lines=paging.of(lines, RosterLine, lambda x: RosterLine(kind=x[0], who=x[1], what=x[2])),
    )


@call("POST /rosters", instructor, status=202)
def preview_roster(request: HttpRequest, me: Enrolment, file: File[UploadedFile]) -> Roster:
    """Send a roster file. It is read and previewed, and nothing changes yet."""
    return _roster(uploads.start(me, file.name or "", file.read()), Paging())


@call("GET /rosters/{int:roster_id}", instructor)
def read_roster(
    request: HttpRequest, me: Enrolment, roster_id: Id, paging: Query[Paging]
) -> Roster:
    """Its progress, its preview or its problem."""
    return _roster(_find(me, roster_id), paging)


@call("PUT /rosters/{int:roster_id}/columns", instructor, status=202)
def map_roster(request: HttpRequest, me: Enrolment, roster_id: Id, body: Columns) -> Roster:
    """Say which column holds what, where that was guessed wrongly. It is previewed again."""
    found = _find(me, roster_id)
    for detail, at in body.mapping.items():
        if detail not in DETAILS:
            raise unusable([f"“{detail:.80}” is none of {', '.join(DETAILS)}."])
        if at >= len(found.columns):
            raise unusable([f"{detail}: the file has only {len(found.columns)} columns."])
    uploads.remap(me, found, body.mapping)
    return _roster(_find(me, roster_id), Paging())


@call("POST /rosters/{int:roster_id}/apply", instructor, status=202)
def apply_roster(request: HttpRequest, me: Enrolment, roster_id: Id, body: Confirmation) -> Roster:
    """Import exactly what the preview showed. If the course has changed since, you get another."""
    uploads.confirm(me, _find(me, roster_id), body.fingerprint, body.drop)
    return _roster(_find(me, roster_id), Paging())
