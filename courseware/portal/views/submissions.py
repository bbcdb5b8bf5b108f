"""One of the student's own submissions, or their team's."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils import timezone

from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.grading import submitting
from courseware.grading.entrants import owner_of
from courseware.grading.models import Submission
from courseware.portal import workbench
from courseware.ui.downloads import stored_file
from courseware.ui.results import code_of, result_context


def _own(me: Enrolment, submission_id: int) -> Submission:
    ours = Submission.objects.filter(student__course=me.course).select_related("job", "result")
    found = get_object_or_404(ours, id=submission_id)
    if found.student_id != me.id and me not in owner_of(found).members:
        raise Http404
    return found


def _desk(me: Enrolment, submission: Submission) -> submitting.Desk:
    work = submission.assessment
    if not work.published or submission.task_id not in [item.task_id for item in work.task_items]:
        raise Http404
    return submitting.desk(work, submission.task, me, timezone.now())


@member
def submission_page(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    submission = _own(me, submission_id)
    private = workbench.private_released(_desk(me, submission), timezone.now())
    context = result_context(submission, me.course_id, private) | {"code": code_of(submission)}
    return render(request, "portal/submission.html", context)


@member
def progress(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    submission = _own(me, submission_id)
    at = _desk(me, submission) if submission.result else None
    return JsonResponse(workbench.progress_reply(request, submission, at, timezone.now()))


@member
def file(request: HttpRequest, me: Enrolment, submission_id: int) -> FileResponse:
    submission = _own(me, submission_id)
    return stored_file(submission.file, submission.name)


urlpatterns = [
    path("submissions/<int:submission_id>/", submission_page, name="submission"),
    path("submissions/<int:submission_id>/progress/", progress, name="submission_progress"),
    path("submissions/<int:submission_id>/file/", file, name="submission_file"),
]
