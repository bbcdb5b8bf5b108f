"""A project: its files, its receipt and its marks."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.arrival import arrival
from courseware.assessments.listing import published
from courseware.assessments.models import Assessment, Purpose
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.gradebook.cells import State
from courseware.portal import attempt_facts
from courseware.projects import totals, uploading
from courseware.projects.models import Upload
from courseware.projects.parties import party_of
from courseware.refusal import Refused
from courseware.ui.downloads import stored_file


def _change(request: HttpRequest, me: Enrolment, work: Assessment) -> str:
    chosen, now = request.POST.get("withdraw", ""), arrival(request)
    if chosen.isdecimal():
        uploading.withdraw(work, me, int(chosen[:18]), now)
        return "The file was withdrawn."
    sent = [uploading.Sent(file.name or "", file.read()) for file in request.FILES.getlist("files")]
    if not uploading.hand_in(work, me, sent, now):
        return "You had handed that in already, so nothing changed."
    return f"Handed in. Your receipt is {party_of(work, me).receipt}."


@member
def project(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = get_object_or_404(published(me.course), slug=slug, purpose=Purpose.PROJECT)
    if request.method == "POST":
        try:
            messages.success(request, _change(request, me, work))
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("project", me.course_id, slug)
    now, party = timezone.now(), party_of(work, me)
    book, scores = Book(me.course, [work], [me], now, as_student=True), totals.scores_of(party)
    cell, window = book.cell(work, me), book.timetable.of_sitting(work, me, None)
    marked = cell.state == State.MARKED and book.shown(work).marks
    cards = [scores.cards.get(holder) for holder in dict.fromkeys([scores.shared_key, me.id])]
    context = {
        "assessment": work,
        "party": party,
        "cell": cell,
        "window": window,
        "opened": not attempt_facts.is_sealed(work, window, now),
        "obstacle": uploading.obstacle(work, me, now),
        "penalties": uploading.penalties(party, now),
        "criteria": scores.earned(me) if marked else [(c, None) for c in scores.criteria],
        "comments": [card for card in cards if marked and card and card.comment],
        "limits": {
            "bytes": uploading.MAX_BYTES,
            "mb": uploading.MAX_BYTES // uploading.MB,
            "files": uploading.MAX_FILES,
        },
        "download": "project_file",
    }
    return render(request, "portal/projects/project.html", context)


@member
def file(request: HttpRequest, me: Enrolment, upload_id: int) -> FileResponse:
    ours = Upload.objects.filter(assessment__course=me.course, assessment__published=True)
    found = get_object_or_404(ours.exclude(file=""), id=upload_id)
    if found not in party_of(found.assessment, me).uploads:
        raise Http404
    return stored_file(found.file, found.name)


urlpatterns = [
    path("a/<slug:slug>/project/", project, name="project"),
    path("uploads/<int:upload_id>/", file, name="project_file"),
]
