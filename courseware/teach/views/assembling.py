"""Assembling an assessment, and looking at it as a student would."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware import files
from courseware.assessments import declaring
from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment, Purpose
from courseware.assessments.worth import started
from courseware.attempts.dealing import deal
from courseware.attempts.release import EVERYTHING
from courseware.bank.models import Task, Variant
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.editing import assembling
from courseware.refusal import Refused
from courseware.teach.editors import Editor
from courseware.teach.forms.editing import assessment_shape
from courseware.ui.questions import blocks, raw_from
from grader import questions


def _start(request: HttpRequest, row: Assessment | None) -> dict[str, Any]:
    if row is None:
        ticked = request.GET.getlist("question")[:200]
        return {"items": [{"kind": "question", "question": slug} for slug in ticked]}
    spec = declaring.declaration(row)
    items = [
        dict(item)
        | {
            "kind": next(
                (k for k in ("question", "task", "criterion") if getattr(item, k)), "draw"
            ),
            "points": f"{item.points.normalize():f}",
        }
        for item in spec.items
    ]
    return dict(spec) | {"items": items, "sections": list(map(dict, spec.sections))}


def _describe_questions(me: Enrolment, editor: Editor) -> None:
    form = editor.form
    named = [form[name] for name in form.fields if name.endswith("-question")]
    slugs = [str(field.value()).replace("\0", "") for field in named]
    openings = dict(
        me.course.questions.filter(slug__in=slugs).values_list("slug", "latest__opening")
    )
    for field in named:
        field.help_text = openings.get(field.value()) or "Type some of its words to find it."


@instructor
def assemble(request: HttpRequest, me: Enrolment, slug: str = "") -> HttpResponse:
    row = get_object_or_404(me.course.assessments, slug=slug) if slug else None
    editor = Editor(
        request, assessment_shape(me.course), _start(request, row), assembling.stamp(row)
    )
    with editor.refusals():
        if row and "retire" in request.POST:
            assembling.delete(me, slug, editor.seen)
            messages.success(request, f"{row} was deleted.")
            return redirect("teach:course", me.course_id)
        if editor.form.is_valid():
            blank: dict[str, Any] = {"unit": None, "instructions": "", "sections": [], "items": []}
            edited = blank | editor.form.values()
            for item in edited["items"]:
                del item["kind"]
            slug = assembling.save(me, slug, editor.seen, edited, timezone.now())
            advice = "" if row else " Students see it once you open it."
            messages.success(request, f"{edited['title']} was saved.{advice}")
            return redirect("teach:assessment", me.course_id, slug)
    _describe_questions(me, editor)
    return editor.page("assemble", assessment=row, started=row and started(row))


def _prompt(task: Task | None) -> str:
    version = task and (task.current or task.latest)
    digest = version.sources.get("prompt.md") if version else None
    return files.get(digest).decode("utf-8-sig", "replace") if digest else ""


@staff
def rehearse(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    """Dealt by the same rule as an attempt, and nothing is stored."""
    work = get_object_or_404(assessments_of(me.course), slug=slug)
    asked = request.GET.get("deal", "")
    number, problem = int(asked) if asked.isdecimal() and len(asked) < 6 else 1, ""
    try:
        slots = [] if work.purpose == Purpose.PROJECT else deal(work, me, number)
    except Refused as refusal:
        slots, problem = [], str(refusal)
    variants, sheets = Variant.objects.in_bulk([slot.variant_id for slot in slots]), []
    for slot in slots:
        variant = variants[slot.variant_id].parsed
        checked = request.POST.get("check") == str(slot.position)
        raw = raw_from(request.POST) if checked else {}
        marking = questions.mark(variant, slot.seed, raw) if checked else None
        sheets.append((slot, blocks(variant, slot.seed, raw, marking)))
    context = {
        "assessment": work,
        "sections": [
            (
                section,
                [sheet for sheet in sheets if sheet[0].section == place],
                [(item, _prompt(item.task)) for item in work.task_items if item.section == place],
            )
            for place, section in enumerate(work.policy.sections or [None])
        ],
        "criteria": [item for item in work.items.all() if item.criterion],
        "count": len(slots),
        "problem": problem,
        "next": number + 1,
        "shown": EVERYTHING,
    }
    return render(request, "teach/editing/rehearsal.html", context)


urlpatterns = [
    path("assemble/", assemble, name="new_assessment"),
    path("a/<slug:slug>/assemble/", assemble, name="assemble"),
    path("a/<slug:slug>/as-student/", rehearse, name="rehearse"),
]
