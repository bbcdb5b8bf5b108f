"""Sending marks back to Canvas, Moodle, Blackboard or Brightspace."""

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.text import slugify

from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.gradebook import export
from courseware.rosters import exporting
from courseware.rosters.systems import SYSTEMS
from courseware.teach.forms.rosters import ExportForm
from courseware.ui.downloads import made_file
from courseware.ui.forms import posted, refusals_on
from courseware.uncollected import uncollected

NAMED = 100  # of those left out


@staff
def exports(request: HttpRequest, me: Enrolment) -> HttpResponse:
    known = set(me.course.destinations.exclude(headings=[]).values_list("system", flat=True))
    systems = sorted(SYSTEMS.values(), key=lambda system: system.slug not in known)
    return render(request, "teach/rosters/exports.html", {"systems": systems, "known": known})


@staff
@uncollected()
def to_system(request: HttpRequest, me: Enrolment, system: str) -> HttpResponseBase:
    if (to := SYSTEMS.get(system)) is None:
        raise Http404
    course, now = me.course, timezone.now()
    columns = export.table(course, now, people=[]).columns
    theirs = list(exporting.existing_columns(course, to).values())
    form = ExportForm(columns, theirs, exporting.proposed(course, to, columns), posted(request))
    if form.is_valid():
        with refusals_on(form):
            zeros = form.cleaned_data.pop("zero_for_missing")
            content = exporting.write(course, to, form.cleaned_data, now, zeros)
            return made_file(content, f"{slugify(course.title) or 'course'}-{to.slug}.csv")
    who = exporting.register(course, to)
    context = {"system": to, "form": form, "who": who, "named": who.unmatched[:NAMED]}
    return render(request, "teach/rosters/export.html", context)


urlpatterns = [
    path("exports/", exports, name="exports"),
    path("exports/<slug:system>/", to_system, name="export"),
]
