"""The list of courses, a course's front page, and its units."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from courseware.assessments.listing import published, taught_units
from courseware.attempts import mastery, practice
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import overview


def home(request: HttpRequest) -> HttpResponse:
    mine = Enrolment.objects.filter(user_id=request.user.pk or 0, active=True).select_related(
        "course"
    )
    return render(request, "portal/home.html", {"enrolments": mine.order_by("-course_id")})


@member
def course(request: HttpRequest, me: Enrolment) -> HttpResponse:
    works, ledger = overview.standing(me, timezone.now())
    units = taught_units(me.course, timezone.now())
    context = {
        "due": overview.due(works)[:5],
        "so_far": overview.marked_so_far(works),
        "total": overview.total_so_far(ledger, me),
        "units": [(unit, [w for w in works if w.assessment.unit_id == unit.id]) for unit in units],
        "other": [w for w in works if w.assessment.unit not in units and not w.waits],
    }
    return render(request, "portal/course.html", context)


@member
def unit(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    now = timezone.now()
    found = next((each for each in taught_units(me.course, now) if each.slug == slug), None)
    if found is None:
        raise Http404
    level = mastery.mastery(practice.history(me, now))
    context = {
        "unit": found,
        "works": overview.work_of(me, published(me.course).filter(unit=found), now),
        "topics": [(slug, title, level.get(slug)) for slug, title in found.topics],
    }
    return render(request, "portal/unit.html", context)


site_urlpatterns = [path("", home, name="home")]
urlpatterns = [
    path("", course, name="course"),
    path("units/<slug:slug>/", unit, name="unit"),
]
