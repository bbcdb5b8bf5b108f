"""Sitting an attempt. These are the busiest pages, so each makes as few queries as it can."""

from collections.abc import Callable
from functools import wraps
from math import inf
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.attempts import ending, saving
from courseware.attempts.models import Attempt, Slot
from courseware.courses.access import enter
from courseware.refusal import Refused
from courseware.ui.errors import wants_json
from courseware.ui.questions import raw_from, slot_blocks

View = Callable[..., HttpResponse]


def _own(request: HttpRequest, course: int, attempt_id: int) -> dict[str, Any]:
    return {
        "id": attempt_id,
        "student__user": request.user.pk,
        "student__course": course,
        "student__active": True,
    }


def under_way(view: View) -> View:
    """Gives the view the visitor's own attempt, and sends them to its receipt once it has ended."""

    @wraps(view)
    def guarded(request: HttpRequest, course: int, attempt_id: int, **kwargs: Any) -> HttpResponse:
        attempts = Attempt.objects.select_related("assessment", "student__course")
        attempt = get_object_or_404(
            attempts.defer("assessment__loaded"), **_own(request, course, attempt_id)
        )
        enter(request, attempt.student)
        if ending.settled([attempt], timezone.now())[0].handed_in:
            if wants_json(request):
                return JsonResponse({"over": True, "seconds": 0})
            return redirect("attempt", course, attempt_id)
        return view(request, attempt, **kwargs)

    return guarded


def _clock(attempt: Attempt) -> dict[str, Any]:
    clock, now = attempt.clock, timezone.now().timestamp()
    section = clock.section(now)
    end = clock.ends()[section]
    return {"section": section, "seconds": None if end == inf else round(max(0, end - now), 1)}


def _context(attempt: Attempt) -> dict[str, Any]:
    clock, sections = _clock(attempt), attempt.assessment.policy.sections
    listed = attempt.slots.values("position", "section", "state", "flagged")
    here = [slot for slot in listed if slot["section"] == clock["section"]]
    return clock | {
        "attempt": attempt,
        "base": reverse("attempt", args=[attempt.student.course_id, attempt.id]),
        "slots": [slot | {"label": Slot.State(slot["state"]).label} for slot in here],
        "count": len(listed),
        "first": here[0]["position"] if here else 0,
        "last": here[-1]["position"] if here else 0,
        "section_title": next((s.title for s in sections[clock["section"] :]), ""),
        "more_sections": clock["section"] < len(attempt.clock.limits) - 1,
    }


@under_way
def question(request: HttpRequest, attempt: Attempt, position: int) -> HttpResponse:
    context = _context(attempt)
    if not context["first"] <= position <= context["last"] or not position:
        return redirect(context["base"])
    slot = attempt.slots.select_related("variant").get(position=position)
    context |= {"slot": slot, "blocks": slot_blocks(slot)}
    return render(request, "portal/question.html", context)


@under_way
def paper(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    context = _context(attempt)
    slots = attempt.slots.filter(section=context["section"]).select_related("variant")
    context["sheets"] = [(slot, slot_blocks(slot)) for slot in slots]
    return JsonResponse({"html": render_to_string("portal/sheets.html", context, request)})


@under_way
def pulse(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    return JsonResponse(_clock(attempt) | getattr(request, "pulse_extras", {}))


def _count(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "0")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Refused(f"The field {name} must be a whole number.")
    return int(text)


@require_POST
def save(request: HttpRequest, course: int, attempt_id: int, position: int) -> HttpResponse:
    """Unlike the other views it admits an ended attempt, since a late save is stored too."""
    writer = "".join(filter(str.isalnum, request.POST.get("writer", "")[:32]))
    sent = saving.Save(
        raw_from(request.POST), _count(request, "replaces"), writer, _count(request, "sequence")
    )
    if not Attempt.objects.filter(**_own(request, course, attempt_id)).exists():
        raise Http404
    try:
        saved = saving.save_answer(attempt_id, position, sent, timezone.now())
    except Slot.DoesNotExist as error:
        raise Http404 from error
    if not wants_json(request):
        if saved.outcome in ("conflict", "late"):
            raise Refused(
                f"That answer is stored but does not count, as it was a {saved.outcome} save."
            )
        return redirect("question", course, attempt_id, position)
    reply = {"outcome": saved.outcome, "revision": saved.slot.revision, "state": saved.slot.state}
    reply |= {"shown": saved.reading.shown, "problems": saved.reading.problems}
    return JsonResponse(reply | ({"raw": saved.slot.raw} if saved.outcome == "conflict" else {}))


@require_POST
@under_way
def flag(request: HttpRequest, attempt: Attempt, position: int) -> HttpResponse:
    saving.flag(attempt, position, "flagged" in request.POST)
    return JsonResponse({})


@under_way
def summary(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    context = _context(attempt)
    work = attempt.assessment
    tasks = work.task_items if work.is_supervised else []
    context["tasks"] = [item for item in tasks if item.section == context["section"]]
    context["unanswered"] = sum(slot["state"] != Slot.State.COMPLETE for slot in context["slots"])
    return render(request, "portal/summary.html", context)


@require_POST
@under_way
def hand_in(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    if "leave" in request.POST:
        ending.leave_section(attempt.id, _count(request, "leave"), timezone.now())
    else:
        ending.hand_in(attempt.id, timezone.now())
    return redirect("attempt", attempt.student.course_id, attempt.id)


urlpatterns = [
    path("attempts/<int:attempt_id>/<int:position>/save/", save, name="save"),
    path("attempts/<int:attempt_id>/<int:position>/", question, name="question"),
    path("attempts/<int:attempt_id>/<int:position>/flag/", flag, name="flag"),
    path("attempts/<int:attempt_id>/pulse/", pulse, name="pulse"),
    path("attempts/<int:attempt_id>/paper/", paper, name="paper"),
    path("attempts/<int:attempt_id>/summary/", summary, name="summary"),
    path("attempts/<int:attempt_id>/hand-in/", hand_in, name="hand_in"),
]
