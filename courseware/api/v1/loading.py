"""Loading a course folder from a zip."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, P, Query, UploadedFile
from ninja.params import FormEx
from pydantic import Field

from courseware.api.routing import call
from courseware.api.shapes import Id, Page, Paging, Progress, Reply, one_of
from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.editing import transfers
from courseware.editing.models import Transfer
from courseware.refusal import Refused

Overwrite = FormEx[bool, P(description="Let it replace what was edited in the browser.")]


class LoadLine(Reply):
    heading: str
    what: str
    detail: str


class Load(Reply):
    id: int
    name: str
    state: str = one_of(Transfer.State)
    busy: bool = Field(description="A job is at work on it. Read it again until this is false.")
    job: Progress | None
    summary: str
    lines: Page[LoadLine] = Field(description="What changes, or what is wrong.")


def _find(me: Enrolment, load_id: int) -> Transfer:
    loads = me.course.transfers.filter(sort=Transfer.Sort.ZIP_IN).select_related("job")
    return get_object_or_404(loads, id=load_id)


def _load(found: Transfer, paging: Paging) -> Load:
    lines = [(title, *line) for title, each in found.report.get("lists", []) for line in each]
    return Load.of(
        found,
        busy=found.state == Transfer.State.WORKING,
        summary=found.report.get("summary", ""),
        lines=paging.of(lines, LoadLine, lambda x: LoadLine(heading=x[0], what=x[1], detail=x[2])),
    )


@call("POST /loads", instructor, status=202)
def preview_load(
    request: HttpRequest,
    me: Enrolment,
    file: File[UploadedFile],
    overwrite: Overwrite = False,
) -> Load:
    """Send a zip of a course folder. It is checked and previewed, and nothing changes yet."""
    return _load(transfers.upload_course(me, file.name or "", file.read(), overwrite), Paging())


@call("GET /loads/{int:load_id}", instructor)
def read_load(request: HttpRequest, me: Enrolment, load_id: Id, paging: Query[Paging]) -> Load:
    """Its progress, its preview or its errors."""
    return _load(_find(me, load_id), paging)


@call("POST /loads/{int:load_id}/apply", instructor, status=202)
def apply_load(request: HttpRequest, me: Enrolment, load_id: Id) -> Load:
    """Load what was previewed. Sending it again changes nothing."""
    found = _find(me, load_id)
    if found.state == Transfer.State.FAILED:
        raise Refused(f"It failed, so there is nothing to apply. {found.report['summary']}")
    if found.state == Transfer.State.WORKING and not found.options["agreed"]:
        raise Refused("Its preview is not ready. Apply it once it is no longer busy.")
    transfers.agree(me, found.id)
    return _load(_find(me, load_id), Paging())
