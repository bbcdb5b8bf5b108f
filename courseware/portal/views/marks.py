"""A student's own marks."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from courseware.assessments.listing import published
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import overview


@member
def marks(request: HttpRequest, me: Enrolment) -> HttpResponse:
    works = [w for w in overview.work_of(me, published(me.course), timezone.now()) if w.is_graded]
    return render(request, "portal/marks.html", {"works": works, "so_far": overview.so_far(works)})


urlpatterns = [path("marks/", marks, name="marks")]
