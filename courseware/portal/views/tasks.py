"""A model task's page: its data, the editor, submitting and picking."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.arrival import arrival
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.grading import submitting
from courseware.portal import workbench
from courseware.refusal import Refused
from courseware.ui.downloads import stored_file
from courseware.ui.errors import wants_json
from courseware.ui.results import code_of, result_context
from grader.grading import limits


@member
def task_page(request: HttpRequest, me: Enrolment, slug: str, task: str) -> HttpResponse:
    now = timezone.now()
    at = workbench.find_desk(me, slug, task, now)
    version = at.task.current
    if version is None:
        context = {"desk": at, "why": submitting.unready_because(at.task)}
        return render(request, "portal/task_unready.html", context)
    private = workbench.private_released(at, now)
    latest, script = at.submissions.last(), at.submissions.filter(name__iendswith=".py").last()
    context = workbench.history_context(at, now, private) | {
        "card": version.card,
        "downloads": version.downloads,
        "leaderboard": workbench.has_leaderboard(at),
        "points": next(i.points for i in at.assessment.task_items if i.task_id == at.task.id),
        "prompt": workbench.source_text(version.sources, "prompt.md"),
        "code": code_of(script) if script else workbench.source_text(version.sources, "starter.py"),
        "accept": ",".join(limits.suffixes(version.card.task)),
    }
    if latest:
        context |= result_context(latest, me.course_id, private)
    return render(request, "portal/task.html", context)


@member
def download(request: HttpRequest, me: Enrolment, slug: str, task: str, name: str) -> FileResponse:
    version = workbench.find_desk(me, slug, task, timezone.now()).task.current
    if version is None or name not in version.downloads:
        raise Http404
    return stored_file(version.downloads[name], name)


@require_POST
@member
def submit(request: HttpRequest, me: Enrolment, slug: str, task: str) -> HttpResponse:
    now = arrival(request)
    at = workbench.find_desk(me, slug, task, now)
    if upload := request.FILES.get("file"):
        name, content = upload.name or "", upload.read()
    else:
        name, content = "solution.py", request.POST.get("code", "").encode()
    key = request.headers.get("Idempotency-Key", "")
    submission = submitting.submit(at, name, content, "check" in request.POST, now, key=key)
    if wants_json(request):
        return JsonResponse(workbench.progress_reply(request, submission, None, now))
    return redirect("task", me.course_id, slug, task)


@require_POST
@member
def pick(request: HttpRequest, me: Enrolment, slug: str, task: str) -> HttpResponse:
    chosen = request.POST.get("submission", "")
    if chosen and not chosen.isdecimal():
        raise Refused("Choose a submission from your history.")
    at = workbench.find_desk(me, slug, task, arrival(request))
    submitting.pick(at, int(chosen[:18]) if chosen else None)
    return redirect("task", me.course_id, slug, task)


urlpatterns = [
    path("a/<slug:slug>/tasks/<slug:task>/", task_page, name="task"),
    path("a/<slug:slug>/tasks/<slug:task>/files/<str:name>", download, name="task_file"),
    path("a/<slug:slug>/tasks/<slug:task>/submit/", submit, name="submit"),
    path("a/<slug:slug>/tasks/<slug:task>/pick/", pick, name="pick"),
]
