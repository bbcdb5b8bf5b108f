"""The people of a course."""

from django.contrib import messages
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
from courseware.gradebook.book import Book
from courseware.teach.forms.people import AddPeopleForm, MemberForm
from courseware.teach.pages import form_page
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people


def find(me: Enrolment, person_id: int) -> Enrolment:
    return get_object_or_404(me.course.enrolments.select_related("user"), id=person_id)


def slips(request: HttpRequest, issued: list[tuple[User, str]]) -> HttpResponse:
    return render(request, "teach/codes.html", {"issued": issued})


def _listing(request: HttpRequest, me: Enrolment, form: AddPeopleForm) -> HttpResponse:
    everyone = me.course.enrolments.select_related("user")
    ordered = everyone.order_by("-active", "role", "user__last_name", "user__first_name", "id")
    context = {"page": page_of_people(request, ordered), "form": form}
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
            messages.success(request, f"Added {len(typed)}, of whom {len(issued)} had no account.")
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
    who = find(me, person_id)
    return slips(request, [(who.user, people.new_sign_in_code(me, who))])


urlpatterns = [
    path("people/", listing, name="people"),
    path("people/add/", add, name="add_people"),
    path("people/join-code/", join_code, name="join_code"),
    path("people/<int:person_id>/", person, name="person"),
    path("people/<int:person_id>/change/", change, name="change_person"),
    path("people/<int:person_id>/code/", sign_in_code, name="sign_in_code"),
]
