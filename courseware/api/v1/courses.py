"""The caller's courses."""

from django.http import HttpRequest
from ninja import Query
from pydantic import Field

from courseware.api.errors import Failure, require_valid
from courseware.api.routing import call, token_of
from courseware.api.shapes import Page, Paging, Reply, Sent
from courseware.courses.models import Enrolment, Role
from courseware.editing.copying import start_course
from courseware.teach.forms.courses import CourseForm


class Course(Reply):
    id: int
    title: str
    description: str
    time_zone: str
    role: Role = Field(description="The caller's.")


class NewCourse(Sent):
    title: str = Field(max_length=200)
    time_zone: str = Field("UTC", max_length=64, examples=["Europe/London"])


def _course(me: Enrolment) -> Course:
    return Course.of(me.course, role=me.role)


@call("GET /courses", None)
def list_courses(request: HttpRequest, paging: Query[Paging]) -> Page[Course]:
    """Those that you are in, the newest first."""
    mine = token_of(request).user.enrolments.filter(active=True).select_related("course")
    return paging.of(mine.order_by("-course_id"), Course, _course)


@call("POST /courses", None, status=201)
def create_course(request: HttpRequest, body: NewCourse) -> Course:
    """An empty course that you teach. Your account must be allowed to create courses."""
    user, form = token_of(request).user, CourseForm(body.model_dump())
    if not user.creates_courses:
        raise Failure(403, "Your account can't create courses. Ask the site's administrator.")
    require_valid(form)
    return _course(start_course(user, form.cleaned_data["title"], body.time_zone, bundled=False))
