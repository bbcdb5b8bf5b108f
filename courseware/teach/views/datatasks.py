"""Making a model task from a spreadsheet: upload, pick the target, check the trial, publish."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.datatasks import drafts, publishing
from courseware.datatasks.models import Draft
from courseware.refusal import Refused
from courseware.teach.forms.datatasks import PublishForm, SettingsForm, UploadForm
from courseware.ui.forms import posted, refusals_on
from grader.authoring.proposing.choices import can_be_target, likely_target


def _find(me: Enrolment, draft_id: int) -> Draft:
    return get_object_or_404(me.course.task_drafts.select_related("job"), id=draft_id)


def _position(text: str) -> int:
    if not text.isdecimal():
        raise Refused("Choose a column.")
    return int(text[:9])


@instructor
def upload(request: HttpRequest, me: Enrolment) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            draft = drafts.start(me, file.name, file.read())
            return redirect("teach:task_columns", me.course_id, draft.id)
    listed = drafts.unpublished(me.course).only("course", "name", "created")
    return render(request, "teach/datatasks/upload.html", {"form": form, "drafts": listed})


@instructor
def columns(request: HttpRequest, me: Enrolment, draft_id: int) -> HttpResponse:
    draft = _find(me, draft_id)
    if draft.profile_data is None:
        return render(request, "teach/datatasks/reading.html", {"draft": draft})
    if request.method == "POST":
        drafts.choose_target(me, draft, _position(request.POST.get("target", "")))
        return redirect("teach:task_draft", me.course_id, draft.id)
    profile = draft.profile
    context = {
        "draft": draft,
        "columns": [(column, can_be_target(column)) for column in profile.columns],
        "target": profile.column(draft.choices.target) if draft.trial else likely_target(profile),
    }
    return render(request, "teach/datatasks/columns.html", context)


def _leave_out(me: Enrolment, draft: Draft, position: int) -> None:
    old, names = draft.choices, [column.name for column in draft.profile.columns]
    if position >= len(names) or names[position] == old.target:
        raise Refused("Choose a column other than the target.")
    split, name = old.split, names[position]
    if name in (split.time, split.group):
        split = replace(split, time=None, group=None)
    left_out = tuple(dict.fromkeys([*old.left_out, name]))
    drafts.try_out(me, draft, replace(old, left_out=left_out, split=split))


@instructor
def trial(request: HttpRequest, me: Enrolment, draft_id: int) -> HttpResponse:
    draft = _find(me, draft_id)
    if draft.task:
        return redirect("teach:task", me.course_id, draft.task.slug)
    if not draft.trial:
        return redirect("teach:task_columns", me.course_id, draft.id)
    if "leave_out" in request.POST:
        _leave_out(me, draft, _position(request.POST.get("leave_out", "")))
        return redirect(request.path)
    settings = SettingsForm(request.POST if "try" in request.POST else None, draft)
    edition = PublishForm(request.POST if "publish" in request.POST else None, draft)
    if settings.is_valid():
        with refusals_on(settings):
            drafts.try_out(me, draft, settings.chosen())
            return redirect(request.path)
    if edition.is_valid():
        with refusals_on(edition):
            work = publishing.publish(me, draft, publishing.Edition(**edition.cleaned_data))
            state = "published" if work.published else "ready, and hidden from students"
            messages.success(request, f"{work} is {state}.")
            return redirect("teach:assessment", me.course_id, work.slug)
    outcome, target = draft.outcome, draft.choices.target
    features = {c.name: n for n, c in enumerate(draft.profile.columns) if c.name != target}
    findings = [
        (
            found,
            None if found.code in ("too_few_rows", "missing_class") else features.get(found.place),
        )
        for found in (outcome.findings if outcome else ())
    ]
    context = {"draft": draft, "settings": settings, "edition": edition, "findings": findings}
    return render(request, "teach/datatasks/trial.html", context)


@require_POST
@instructor
def discard(request: HttpRequest, me: Enrolment, draft_id: int) -> HttpResponse:
    drafts.discard(_find(me, draft_id))
    return redirect("teach:new_task", me.course_id)


urlpatterns = [
    path("new-task/", upload, name="new_task"),
    path("new-task/<int:draft_id>/columns/", columns, name="task_columns"),
    path("new-task/<int:draft_id>/", trial, name="task_draft"),
    path("new-task/<int:draft_id>/discard/", discard, name="discard_draft"),
]
