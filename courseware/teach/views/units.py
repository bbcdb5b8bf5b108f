"""Units: their topics, their notes and their weeks."""

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.editing import teaching
from courseware.editing import units as editing
from courseware.editing.turns import Stale
from courseware.refusal import Refused
from courseware.teach.editors import Editor
from courseware.teach.forms.editing import unit_shape
from courseware.teach.forms.schedule import ScheduleForm, WeeksForm
from courseware.ui.forms import posted, refusals_on


@instructor
def units(request: HttpRequest, me: Enrolment) -> HttpResponse:
    listed = list(me.course.units.filter(retired=False).defer("note", "images"))
    skipped, seen, problem = set(me.course.skipped_topics), teaching.stamp(me.course), ""
    if request.method == "POST":
        skipped = set(request.POST.getlist("listed")) - set(request.POST.getlist("taught"))
        try:
            effects = teaching.skip_topics(me, skipped, request.POST.get("seen", ""))
            messages.success(request, " ".join(["The topics were saved.", *effects]))
            return redirect("teach:units", me.course_id)
        except Refused as refusal:
            problem = str(refusal) + " Save again to replace theirs." * isinstance(refusal, Stale)
    held = dict(me.course.questions.values_list("latest__topic").annotate(Count("id")))
    rows = [
        (
            unit,
            [(slug, title, held.get(slug, 0), slug not in skipped) for slug, title in unit.topics],
        )
        for unit in listed
    ]
    context = {"rows": rows, "seen": seen, "problem": problem}
    return render(request, "teach/editing/units.html", context)


@instructor
def unit(request: HttpRequest, me: Enrolment, slug: str = "") -> HttpResponse:
    row = get_object_or_404(me.course.units, slug=slug) if slug else None
    if row:
        topics = [{"slug": slug, "title": title} for slug, title in row.topics]
        start = {"title": row.title, "number": row.number, "note": row.note, "topics": topics}
    else:
        last = me.course.units.filter(retired=False).aggregate(last=Max("number"))["last"]
        start = {"number": (last or 0) + 1}
    editor = Editor(request, unit_shape, start, editing.stamp(row))
    images = editor.images(row.images if row else {})
    with editor.refusals():
        if row and "retire" in request.POST:
            editing.retire(me, slug, editor.seen)
            messages.success(request, f"{row} was retired.")
            return redirect("teach:units", me.course_id)
        if editor.form.is_valid():
            values = editor.form.values()
            pairs = [
                (t.get("slug", ""), t["title"]) for t in values.get("topics", []) if "title" in t
            ]
            draft = editing.Draft(
                values["number"], values["title"], values.get("note", ""), pairs, images
            )
            editing.save(me, slug, editor.seen, draft)
            messages.success(request, f"{draft.title} was saved.")
            return redirect("teach:units", me.course_id)
    return editor.page("unit", unit=row, images=images, note=editor.form["note"].value() or "")


@instructor
def schedule(request: HttpRequest, me: Enrolment) -> HttpResponse:
    filling, data = "fill" in request.POST, posted(request)
    weeks, form = WeeksForm(data if filling else None), ScheduleForm(data, me.course)
    weeks.use_required_attribute = False
    if weeks.is_valid():
        skipped, filled = set(me.course.skipped_topics), request.POST.copy()
        taught = [u for u in form.units if not u.topics or dict(u.topics).keys() - skipped]
        for name, value in weeks.times(taught):
            filled[name] = value
        form = ScheduleForm(filled, me.course)
    elif not filling and form.is_valid():
        with refusals_on(form):
            teaching.schedule(me, form.changes(), timezone.now())
            messages.success(request, "The schedule was saved.")
            return redirect("teach:schedule", me.course_id)
    return render(request, "teach/editing/schedule.html", {"weeks": weeks, "form": form})


urlpatterns = [
    path("units/", units, name="units"),
    path("units/new/", unit, name="new_unit"),
    path("units/schedule/", schedule, name="schedule"),
    path("units/u/<slug:slug>/", unit, name="unit"),
]
