"""The people of a course."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.accounts.models import User
from courseware.assessments.listing import published
from courseware.attempts.scheduling import set_extra_time
from courseware.courses import people
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.courses.names import BY_NAME
from courseware.gradebook.book import Book
from courseware.rosters import invitations, listed
from courseware.teach.forms.people import AddPeopleForm, MemberForm
from courseware.teach.forms.rosters import UploadForm
from courseware.teach.pages import form_page
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people

SLIPS = 200  # printed at a time


def find(me: Enrolment, person_id: int) -> Enrolment:
    return get_object_or_404(listed.everyone(me.course), id=person_id)


def _site(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL) or f"{request.scheme}://{request.get_host()}"


def slips(request: HttpRequest, issued: list[tuple[User, str]]) -> HttpResponse:
    return render(request, "teach/codes.html", {"issued": issued, "site": _site(request)})


def _awaited(me: Enrolment) -> Paginator[Enrolment]:
    waiting = people.unclaimed(me.course).filter(user__can_teach=False, user__is_staff=False)
    return Paginator(waiting.order_by(*BY_NAME), SLIPS)


def _listing(request: HttpRequest, me: Enrolment, form: AddPeopleForm) -> HttpResponse:
    course, awaited = me.course, _awaited(me)
    order = ("-active", "role", *BY_NAME)
    has_roster = listed.listings(course).exists()
    context = {
        "page": page_of_people(request, listed.everyone(course).order_by(*order)),
        "form": form,
        "upload_form": UploadForm(),
        "site": _site(request),
        "awaited": awaited,
        "unmatched": listed.unlisted(course).filter(active=True).count() if has_roster else 0,
        "mail": invitations.standing(course) if settings.EMAIL_ENABLED else None,
    }
    return render(request, "teach/people.html", context)


@staff
def listing(request: HttpRequest, me: Enrolment) -> HttpResponse:
    return _listing(request, me, AddPeopleForm())


@require_POST
@instructor
def add(request: HttpRequest, me: Enrolment) -> HttpResponse:
    form = AddPeopleForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data["people"]
            issued = people.add_people(me, typed, form.cleaned_data["role"])
            codes = f"{len(issued)} new sign-in code{'s' * (len(issued) != 1)}"
            messages.success(request, f"Added {len(typed)}, with {codes}.")
            return slips(request, issued) if issued else redirect("teach:people", me.course_id)
    return _listing(request, me, form)


@require_POST
@instructor
def join_code(request: HttpRequest, me: Enrolment) -> HttpResponse:
    people.set_join_code(me, "off" not in request.POST)
    return redirect("teach:people", me.course_id)


@staff
def person(request: HttpRequest, me: Enrolment, person_id: int) -> HttpResponse:
    who, assessments = find(me, person_id), list(published(me.course))
    book = Book(me.course, assessments, [who], timezone.now())
    context = {"person": who, "rows": [(work, book.cell(work, who)) for work in assessments]}
    context["form"] = MemberForm(initial=vars(who))
    context["listing"] = listed.listings(me.course).filter(enrolment=who).first()
    return render(request, "teach/person.html", context)


@instructor
def change(request: HttpRequest, me: Enrolment, person_id: int) -> HttpResponse:
    who = find(me, person_id)
    form = MemberForm(posted(request), initial=vars(who))
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            data = form.cleaned_data
            people.change_membership(me, who, data["role"], data["active"])
            set_extra_time(me, who, data["time_factor"], timezone.now())
            messages.success(request, f"Saved the changes to {who}.")
            return redirect("teach:person", me.course_id, who.id)
    return form_page(request, form, str(who))


@require_POST
@instructor
def sign_in_code(request: HttpRequest, me: Enrolment, person_id: int) -> HttpResponse:
    return slips(request, people.new_sign_in_codes(me, [find(me, person_id)]))


@require_POST
@instructor
def print_codes(request: HttpRequest, me: Enrolment) -> HttpResponse:
    if waiting := list(_awaited(me).get_page(request.POST.get("page"))):
        return slips(request, people.new_sign_in_codes(me, waiting))
    return redirect("teach:people", me.course_id)


@require_POST
@instructor
def invite(request: HttpRequest, me: Enrolment) -> HttpResponse:
    invitations.invite(me)
    messages.success(request, "The invitations are being sent.")
    return redirect("teach:people", me.course_id)


urlpatterns = [
    path("people/", listing, name="people"),
    path("people/add/", add, name="add_people"),
    path("people/join-code/", join_code, name="join_code"),
    path("people/codes/", print_codes, name="print_codes"),
    path("people/invite/", invite, name="invite"),
    path("people/<int:person_id>/", person, name="person"),
    path("people/<int:person_id>/change/", change, name="change_person"),
    path("people/<int:person_id>/code/", sign_in_code, name="sign_in_code"),
]
