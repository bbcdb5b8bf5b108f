"""Sitting an attempt. These are the busiest pages, so their few queries are prepared."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.arrival import arrival
from courseware.attempts import ending, saving
from courseware.attempts.models import Attempt, Slot
from courseware.courses.access import enter
from courseware.portal import attempt_facts
from courseware.prepared import Prepared, together
from courseware.refusal import Refused
from courseware.ui.errors import wants_json
from courseware.ui.questions import raw_from, slot_blocks
from courseware.ui.sheets import macros

View = Callable[..., HttpResponse]
LABELS = dict(Slot.State.choices)
UNUSED = (
    *("assessment__loaded", "assessment__instructions", "student__course__description"),
    *("student__course__scheme", "student__course__scheme_loaded"),
)


def _owned(attempt: int, user: int, course: int) -> Any:
    return Attempt.objects.order_by().filter(
        id=attempt, student__user=user, student__course=course, student__active=True
    )


def _sheets(**where: int) -> Any:
    shown = ("position", "seed", "points", "raw", "revision", "flagged")
    slots = Slot.objects.filter(**where).select_related("variant")
    return slots.only(*shown, "variant__data", "variant__prompts")


_attempt: Prepared[Attempt] = Prepared(
    lambda *ids: _owned(*ids).select_related("assessment", "student__course").defer(*UNUSED),
    *(int, int, int),
)
_states = Prepared(
    lambda at: Slot.objects.filter(attempt=at).values_list(
        "position", "section", "state", "flagged"
    ),
    int,
)
_one: Prepared[Slot] = Prepared(lambda at, n: _sheets(attempt=at, position=n), int, int)
_section: Prepared[Slot] = Prepared(lambda at, n: _sheets(attempt=at, section=n), int, int)


class Listed(NamedTuple):
    position: int
    state: str
    label: str
    flagged: bool


def _own(request: HttpRequest, course: int, attempt_id: int) -> Attempt:
    attempt = _attempt.first(attempt_id, request.user.pk, course)
    if attempt is None:
        raise Http404
    enter(request, attempt.student)
    return attempt


def under_way(view: View) -> View:
    """Gives the view the visitor's own attempt, and sends them to its receipt once it has ended."""

    @wraps(view)
    def guarded(request: HttpRequest, course: int, attempt_id: int, **kwargs: Any) -> HttpResponse:
        attempt = _own(request, course, attempt_id)
        if ending.settled([attempt], timezone.now())[0].handed_in:
            if wants_json(request):
                return JsonResponse({"over": True, "seconds": 0})
            return redirect("attempt", course, attempt_id)
        return view(request, attempt, **kwargs)

    return guarded


def _context(attempt: Attempt, listed: list[Any], position: int = 0) -> dict[str, Any]:
    clock, sections = attempt_facts.clock(attempt), attempt.assessment.policy.sections
    here = [
        Listed(at, state, str(LABELS[state]), flagged)
        for at, section, state, flagged in listed
        if section == clock["section"]
    ]
    base = reverse("attempt", args=[attempt.student.course_id, attempt.id])
    return clock | {
        "attempt": attempt,
        "base": base,
        "slots": here,
        "navigator": macros.navigator(here, base, position),
        "count": len(listed),
        "section_title": next((s.title for s in sections[clock["section"] :]), ""),
        "more_sections": clock["section"] < len(attempt.clock.limits) - 1,
    }


def _sheet(slot: Slot, context: dict[str, Any], token: str = "") -> Any:
    first, last = context["slots"][0].position, context["slots"][-1].position
    return macros.sheet(
        slot, slot_blocks(slot), context["base"], first, last, context["count"], token
    )


@under_way
def question(request: HttpRequest, attempt: Attempt, position: int) -> HttpResponse:
    listed, found = together(_states.given(attempt.id), _one.given(attempt.id, position))
    context = _context(attempt, listed, position)
    if position not in [slot.position for slot in context["slots"]]:
        return redirect(context["base"])
    context["sheet"] = _sheet(found[0], context, get_token(request))
    return render(request, "portal/question.html", context)


@under_way
def paper(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    context = _context(attempt, _states(attempt.id))
    slots = _section(attempt.id, context["section"])
    return JsonResponse({"html": "".join(_sheet(slot, context) for slot in slots)})


@under_way
def pulse(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    return JsonResponse(attempt_facts.clock(attempt) | getattr(request, "pulse_extras", {}))


def _count(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "0")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Refused(f"The field {name} must be a whole number.")
    return int(text)


@require_POST
def save(request: HttpRequest, course: int, attempt_id: int, position: int) -> HttpResponse:
    """Unlike the other views it admits an ended attempt, since a late save is stored too."""
    writer = "".join(filter(str.isalnum, request.POST.get("writer", "")[: saving.MAX_WRITER]))
    sent = saving.Save(
        raw_from(request.POST), _count(request, "replaces"), writer, _count(request, "sequence")
    )
    owner = (request.user.pk or 0, course)
    try:
        saved = saving.save_answer(attempt_id, position, sent, arrival(request), owner)
    except Slot.DoesNotExist as error:
        raise Http404 from error
    if not wants_json(request):
        if saved.outcome in ("conflict", "late"):
            raise Refused(
                f"That answer is stored, but as a {saved.outcome} save it does not count."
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
    context, work = _context(attempt, _states(attempt.id)), attempt.assessment
    tasks = work.task_items if work.is_supervised else []
    context["tasks"] = [item for item in tasks if item.section == context["section"]]
    context["unanswered"] = sum(slot.state != Slot.State.COMPLETE for slot in context["slots"])
    return render(request, "portal/summary.html", context)


@require_POST
def hand_in(request: HttpRequest, course: int, attempt_id: int) -> HttpResponse:
    attempt = _own(request, course, attempt_id)
    if "leave" in request.POST:  # not by arrival, or the wait would use the next section's time
        ending.leave_section(attempt.id, _count(request, "leave"), timezone.now())
    else:
        ending.hand_in(attempt.id, arrival(request))
    return redirect("attempt", course, attempt_id)


urlpatterns = [
    path("attempts/<int:attempt_id>/<int:position>/save/", save, name="save"),
    path("attempts/<int:attempt_id>/<int:position>/", question, name="question"),
    path("attempts/<int:attempt_id>/<int:position>/flag/", flag, name="flag"),
    path("attempts/<int:attempt_id>/pulse/", pulse, name="pulse"),
    path("attempts/<int:attempt_id>/paper/", paper, name="paper"),
    path("attempts/<int:attempt_id>/summary/", summary, name="summary"),
    path("attempts/<int:attempt_id>/hand-in/", hand_in, name="hand_in"),
]
