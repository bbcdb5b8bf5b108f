"""A student's team for one assessment."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.assessments import teams
from courseware.assessments.listing import published
from courseware.assessments.models import Assessment
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.refusal import Refused


def _change(request: HttpRequest, me: Enrolment, work: Assessment) -> str:
    now = timezone.now()
    if "name" in request.POST:
        return f"You started {teams.create(work, me, request.POST['name'], now)}."
    if "leave" in request.POST:
        teams.leave(work, me, now)
        return "You left the team."
    return f"You joined {teams.join(work, me, request.POST.get('code', '')[:40], now)}."


@member
def team(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, problem = get_object_or_404(published(me.course), slug=slug), ""
    if request.method == "POST":
        try:
            messages.success(request, _change(request, me, work))
            return redirect("team", me.course_id, slug)
        except Refused as refusal:
            problem = str(refusal)
    context = {
        "assessment": work,
        "team": teams.team_of(work, me),
        "members": teams.teammates(work, me),
        "obstacle": teams.obstacle(work, me, timezone.now()),
        "problem": problem,
    }
    return render(request, "portal/teams/team.html", context)


urlpatterns = [path("a/<slug:slug>/team/", team, name="team")]
