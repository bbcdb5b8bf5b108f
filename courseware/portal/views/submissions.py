"""One of the student's own submissions, or their team's."""

from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import workbench
from courseware.ui.downloads import stored_file
from courseware.ui.results import code_of, result_context


@member
def submission_page(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    submission, now = workbench.own_submission(me, submission_id), timezone.now()
    private = workbench.private_released(workbench.desk_of(me, submission, now), now)
    context = result_context(submission, me.course_id, private) | {"code": code_of(submission)}
    return render(request, "portal/submission.html", context)


@member
def progress(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    submission, now = workbench.own_submission(me, submission_id), timezone.now()
    at = workbench.desk_of(me, submission, now) if submission.result else None
    return JsonResponse(workbench.progress_reply(request, submission, at, now))


@member
def file(request: HttpRequest, me: Enrolment, submission_id: int) -> FileResponse:
    submission = workbench.own_submission(me, submission_id)
    return stored_file(submission.file, submission.name)


urlpatterns = [
    path("submissions/<int:submission_id>/", submission_page, name="submission"),
    path("submissions/<int:submission_id>/progress/", progress, name="submission_progress"),
    path("submissions/<int:submission_id>/file/", file, name="submission_file"),
]
