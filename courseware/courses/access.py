"""Who may open a course's pages.

Each decorator turns the URL's `course` into the visitor's own enrolment, from which the view
reaches everything else. Anyone else gets "not found", so ids give nothing away.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

from courseware.courses.models import Enrolment, Role
from courseware.prepared import Prepared

View = Callable[..., HttpResponseBase]
type CourseView[**P] = Callable[Concatenate[HttpRequest, Enrolment, P], HttpResponseBase]

_enrolment: Prepared[Enrolment] = Prepared(
    lambda course, user: Enrolment.objects.select_related("course").filter(
        course=course, user=user, active=True
    ),
    *(int, int),
)


def enter(request: HttpRequest, me: Enrolment) -> None:
    """Show this request's page as part of the course: with its menu, and in its time zone."""
    request.me = me  # type: ignore[attr-defined]
    timezone.activate(me.course.zone)


def _admitting[**P](roles: list[Role], view: CourseView[P]) -> View:
    @wraps(view)
    def guarded(
        request: HttpRequest, /, *args: Any, course: int, **kwargs: Any
    ) -> HttpResponseBase:
        me = _enrolment.first(course, request.user.pk)
        if me is None or me.role not in roles:
            raise Http404
        enter(request, me)
        return view(request, me, *args, **kwargs)

    return guarded


def member[**P](view: CourseView[P]) -> View:
    return _admitting(list(Role), view)


def staff[**P](view: CourseView[P]) -> View:
    return _admitting([Role.ASSISTANT, Role.INSTRUCTOR], view)


def instructor[**P](view: CourseView[P]) -> View:
    return _admitting([Role.INSTRUCTOR], view)
