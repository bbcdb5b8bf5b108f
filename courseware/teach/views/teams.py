"""Who works with whom, and moving a student."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from courseware.assessments import teams
from courseware.courses.access import staff
from courseware.courses.models import Enrolment, Role
from courseware.teach.forms.teams import MoveForm
from courseware.teach.pages import form_page
from courseware.teach.views import assessments
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people


@staff
def overview(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = assessments.find(me, slug)
    listed = teams.students_by_team(work)
    context = {
        "assessment": work,
        "page": page_of_people(request, listed),
        "teams": work.teams.count(),
        "alone": listed.exclude(teams__assessment=work).count(),
    }
    return render(request, "teach/teams/teams.html", context)


@staff
def move(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    work = assessments.find(me, slug)
    who = get_object_or_404(me.course.enrolments, id=person_id, role=Role.STUDENT)
    form = MoveForm(posted(request), work, initial={"team": teams.team_of(work, who)})
    back = reverse("teach:teams", args=[me.course_id, slug])
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            team = teams.assign(me, work, who, data["name"] or data["team"], data["why"])
            messages.success(request, f"{who} is in {team or 'no team'}.")
            return redirect(back)
    lead = f"For {work}. They share the work and the team mark of the team that they move to."
    return form_page(request, form, f"Move {who}", lead=lead, verb="Move", back=back)


urlpatterns = [
    path("a/<slug:slug>/teams/", overview, name="teams"),
    path("a/<slug:slug>/teams/students/<int:person_id>/", move, name="move_to_team"),
]
