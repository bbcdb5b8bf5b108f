"""The live view of a sitting, and what staff do for the whole room."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.attempts.ending import expire_overdue
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.invigilation import conducting, room
from courseware.teach.forms.invigilation import AnnouncementForm, ConditionsForm, MinutesForm
from courseware.teach.halls import find_hall
from courseware.teach.pages import form_page
from courseware.ui.errors import wants_json
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people

DEVICES_LISTED = 20


@staff
def invigilate(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall, now = find_hall(request, me, slug), timezone.now()
    people = room.candidates(hall.exam, hall.sitting)
    attempts = conducting.attempts_in(hall.exam, hall.sitting)
    expire_overdue(attempts, now)
    page = page_of_people(request, people)
    context = {
        "hall": hall,
        "page": page,
        "now": now,
        "count": room.head_count(people, attempts),
        "seats": room.seats(list(page), attempts, now),
        "devices": room.to_look_at(attempts)[:DEVICES_LISTED],
        "conditions": conducting.conditions_of(hall.exam),
        "announcements": conducting.announcements_in(hall.exam, hall.sitting),
    }
    if wants_json(request):
        parts = {
            name: render_to_string(f"teach/invigilation/{name}.html", context, request)
            for name in ("summary", "seats", "announcements")
        }
        return JsonResponse({"parts": parts})
    context |= {"announce": AnnouncementForm(), "add_time": MinutesForm()}
    return render(request, "teach/invigilation/live.html", context)


@instructor
def conditions(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    held, back = conducting.conditions_of(hall.exam), hall.url("invigilate")
    initial = vars(held) | {"room": "\n".join(held.networks.split())}
    form = ConditionsForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            conducting.set_conditions(me, hall.exam, timezone.now(), **form.cleaned_data)
            messages.success(request, "The conditions were saved. They apply to every sitting.")
            return redirect(back)
    lead = f"For {hall.exam}. The server sees this computer as {request.META['REMOTE_ADDR']}."
    return form_page(request, form, "Exam conditions", lead=lead, back=back)


@staff
def announce(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall, form = find_hall(request, me, slug), AnnouncementForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            text = form.cleaned_data["text"]
            conducting.announce(me, hall.exam, hall.sitting, text, timezone.now())
            messages.success(request, "Everyone sitting will see it within 15 seconds.")
            return redirect(hall.url("invigilate"))
    return form_page(request, form, "Announce", verb="Announce", back=hall.url("invigilate"))


@require_POST
@staff
def take_down(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    conducting.take_down(me, hall.exam, request.POST.get("at", ""), timezone.now())
    return redirect(hall.url("invigilate"))


@staff
def time_for_all(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall, form = find_hall(request, me, slug), MinutesForm(posted(request))
    back = hall.url("invigilate")
    if form.is_valid():
        with refusals_on(form):
            attempts = conducting.attempts_in(hall.exam, hall.sitting)
            count = conducting.add_time(me, attempts, now=timezone.now(), **form.cleaned_data)
            messages.success(request, f"Time was added to every attempt under way: {count} in all.")
            return redirect(back)
    return form_page(request, form, "Add time for everyone", verb="Add time", back=back)


urlpatterns = [
    path("a/<slug:slug>/invigilate/", invigilate, name="invigilate"),
    path("a/<slug:slug>/invigilate/conditions/", conditions, name="conditions"),
    path("a/<slug:slug>/invigilate/announce/", announce, name="announce"),
    path("a/<slug:slug>/invigilate/take-down/", take_down, name="take_down"),
    path("a/<slug:slug>/invigilate/add-time/", time_for_all, name="time_for_all"),
]
