"""Exporting a person's data, for them or for an administrator, and erasing it."""

from typing import cast

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.accounts.models import User
from courseware.operations.views.access import administrator
from courseware.privacy import erasing, exporting
from courseware.privacy.models import Erasure
from courseware.privacy.preview import BACKUPS, preview
from courseware.refusal import Refused
from courseware.ui.downloads import stored_file
from courseware.ui.paging import PAGE, SEARCHED, matching


def _download(user: User, whole: bool) -> FileResponse:
    export = exporting.latest(user, whole, timezone.now())
    if export is None or not export.file:
        raise Http404
    return stored_file(export.file, f"heldout-{user.username}.zip")


def own_data(request: HttpRequest) -> HttpResponse:
    user, now = cast(User, request.user), timezone.now()
    if request.method == "POST":
        exporting.order(user, False, now)
        return redirect("own_data")
    context = {"export": exporting.latest(user, False, now)}
    return render(request, "operations/own_data.html", context)


def own_file(request: HttpRequest) -> FileResponse:
    return _download(cast(User, request.user), whole=False)


@administrator
def people(request: HttpRequest) -> HttpResponse:
    found = User.objects.order_by("username")
    found = found.filter(matching(request, [*SEARCHED, "email"]))
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    return render(request, "operations/people.html", {"page": page})


@administrator
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    user, now = get_object_or_404(User, id=user_id), timezone.now()
    if request.method == "POST":
        exporting.order(user, True, now)
        return redirect("person_data", user.id)
    context = {
        "person": user,
        "places": user.enrolments.select_related("course"),
        "export": exporting.latest(user, True, now),
        "preview": preview(user),
    }
    return render(request, "operations/person.html", context)


@administrator
def person_file(request: HttpRequest, user_id: int) -> FileResponse:
    return _download(get_object_or_404(User, id=user_id), whole=True)


@administrator
@require_POST
def erase(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=user_id)
    if User.normalize_username(request.POST.get("username", "")) != user.username:
        raise Refused("Nothing was erased. Type the person's username to confirm.")
    return redirect("erasure", erasing.order(user).id)


@administrator
def erasure(request: HttpRequest, erasure_id: int) -> HttpResponse:
    context = {"erasure": get_object_or_404(Erasure, id=erasure_id), "backups": BACKUPS}
    return render(request, "operations/erasure.html", context)


urlpatterns = [
    path("account/data/", own_data, name="own_data"),
    path("account/data/file/", own_file, name="own_data_file"),
    path("personal-data/", people, name="personal_data"),
    path("personal-data/<int:user_id>/", person, name="person_data"),
    path("personal-data/<int:user_id>/file/", person_file, name="person_data_file"),
    path("personal-data/<int:user_id>/erase/", erase, name="erase_person"),
    path("personal-data/erasures/<int:erasure_id>/", erasure, name="erasure"),
]
