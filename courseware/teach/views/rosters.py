"""Importing a roster, and matching accounts to it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment, Role
from courseware.courses.names import BY_NAME
from courseware.refusal import Refused
from courseware.rosters import listed, matching, merging, uploads
from courseware.rosters.models import Upload
from courseware.rosters.systems import SYSTEMS
from courseware.teach.forms.rosters import MappingForm, UploadForm
from courseware.teach.pages import form_page
from courseware.teach.views.people import find
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people

PAGE = 100
BADGES = {
    "drop": ("Not in the file", "bad"),
    "change": ("Change", "busy"),
    "skip": ("Skipped", "warn"),
    "note": ("Note", "warn"),
    "add": ("Add", "good"),
}


@instructor
def roster(request: HttpRequest, me: Enrolment) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            started = uploads.start(me, file.name, file.read())
            return redirect("teach:roster_upload", me.course_id, started.id)
    back = reverse("teach:people", args=[me.course_id])
    return form_page(request, form, "Import a roster", verb="Preview", back=back)


@instructor
def upload(request: HttpRequest, me: Enrolment, upload_id: int) -> HttpResponse:
    found = get_object_or_404(me.course.roster_uploads.select_related("job"), id=upload_id)
    if "fingerprint" in request.POST:
        uploads.confirm(me, found, request.POST["fingerprint"], "drop" in request.POST)
        return redirect(request.path)
    form = MappingForm(found, posted(request))
    if form.is_valid():
        uploads.remap(me, found, form.mapping)
        return redirect(request.path)
    page = Paginator(found.preview.get("lines", []), PAGE).get_page(request.GET.get("page"))
    waiting = found.state in (Upload.State.READY, Upload.State.DONE)
    context = {
        "upload": found,
        "system": SYSTEMS.get(found.system),
        "form": form,
        "page": page,
        "lines": [(*BADGES[kind], who, what) for kind, who, what in page],
        "loose": waiting
        and listed.unlisted(me.course)
        .filter(active=True)
        .exclude(user__vouched_by__in=listed.instructors(me.course))
        .count(),
    }
    return render(request, "teach/rosters/upload.html", context)


@instructor
def matches(request: HttpRequest, me: Enrolment) -> HttpResponse:
    found, alone = matching.suggestions(me.course)
    if request.method == "POST":
        offered = {f"{each.student.id}-{each.listed.id}": each for each in found}
        ticked = set(request.POST.getlist("match")[:PAGE])
        if not ticked or ticked - offered.keys():
            raise Refused("Nothing was matched: none was ticked, or the list has changed since.")
        chosen = [offered[pair] for pair in sorted(ticked)]
        merging.merge(me, [matching.in_order(each.student, each.listed) for each in chosen])
        messages.success(request, f"Matched {len(chosen)}.")
        return redirect("teach:matches", me.course_id)
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "alone": alone[:PAGE], "more": len(alone[PAGE:])}
    return render(request, "teach/rosters/matches.html", context)


@instructor
def merge(request: HttpRequest, me: Enrolment, person_id: int) -> HttpResponse:
    who = find(me, person_id)
    others = listed.everyone(me.course).filter(role=Role.STUDENT).exclude(id=who.id)
    if (number := request.POST.get("other", "")[:18]).isdecimal():
        other = get_object_or_404(others, id=number)
        unopened = other.user.has_usable_password() and not who.user.has_usable_password()
        kept, spare = (other, who) if unopened else (who, other)
        merging.merge(me, [(kept, spare)])
        messages.success(request, f"Merged. They sign in as {kept.user.username}.")
        return redirect("teach:person", me.course_id, kept.id)
    ordered = others.order_by("-active", *BY_NAME)
    context = {"person": who, "page": page_of_people(request, ordered)}
    return render(request, "teach/rosters/merge.html", context)


urlpatterns = [
    path("people/roster/", roster, name="roster"),
    path("people/roster/<int:upload_id>/", upload, name="roster_upload"),
    path("people/matches/", matches, name="matches"),
    path("people/<int:person_id>/merge/", merge, name="merge"),
]
