"""Marking projects."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.assessments import teams
from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment, Purpose
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.projects import scoring, totals
from courseware.projects.models import Upload
from courseware.projects.parties import party_of
from courseware.refusal import Refused
from courseware.teach.forms.projects import ScorecardForm
from courseware.teach.views import people
from courseware.ui.downloads import stored_file
from courseware.ui.forms import posted
from courseware.ui.paging import page_of_people


def _find(me: Enrolment, slug: str) -> Assessment:
    return get_object_or_404(assessments_of(me.course), slug=slug, purpose=Purpose.PROJECT)


@staff
def project(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = _find(me, slug)
    page = page_of_people(request, teams.students_by_team(work))
    book = Book(me.course, [work], list(page), timezone.now())
    context = {
        "assessment": work,
        "page": page,
        "rows": [(student, book.cell(work, student)) for student in page],
        "progress": scoring.progress([work]),
        "next": scoring.next_waiting(work),
    }
    return render(request, "teach/projects/project.html", context)


@staff
def mark(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    work, who, now = _find(me, slug), people.find(me, person_id), timezone.now()
    party = party_of(work, who)
    scores, problem = totals.scores_of(party), ""
    holders: list[int | None] = [None] * bool(party.team)
    holders += [member.id for member in party.members]
    forms = [ScorecardForm(posted(request), scores, holder) for holder in holders]
    stamp = request.POST.get("stamp", "") if request.method == "POST" else scoring.stamp(scores)
    if all(form.is_valid() for form in forms):
        try:
            scoring.save(me, work, who, {form.holder: form.entry() for form in forms}, stamp, now)
        except Refused as refusal:
            problem, stamp = str(refusal), scoring.stamp(scores)
        else:
            messages.success(request, f"The marks of {party} were saved.")
            if "next" in request.POST and (other := scoring.next_waiting(work, party.members)):
                return redirect("teach:mark_project", me.course_id, slug, other)
            return redirect("teach:project", me.course_id, slug)
    book = Book(me.course, [work], party.members, now)
    context = {
        "assessment": work,
        "party": party,
        "scores": scores,
        "members": [(m, book.cell(work, m), scores.earned(m)) for m in party.members],
        "forms": forms,
        "stamp": stamp,
        "problem": problem,
        "download": "teach:project_file",
    }
    return render(request, "teach/projects/mark.html", context)


@staff
def file(request: HttpRequest, me: Enrolment, upload_id: int) -> FileResponse:
    ours = Upload.objects.filter(assessment__course=me.course).exclude(file="")
    found = get_object_or_404(ours, id=upload_id)
    return stored_file(found.file, found.name)


urlpatterns = [
    path("a/<slug:slug>/project/", project, name="project"),
    path("a/<slug:slug>/project/students/<int:person_id>/", mark, name="mark_project"),
    path("uploads/<int:upload_id>/", file, name="project_file"),
]
