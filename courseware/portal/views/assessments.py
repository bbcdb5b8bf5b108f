"""An assessment's front page, starting it, and looking back at an attempt."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.assessments.listing import published
from courseware.assessments.models import Assessment, Purpose
from courseware.attempts import starting
from courseware.attempts.ending import settled
from courseware.attempts.models import Answer, Attempt, Slot
from courseware.attempts.release import rule
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.invigilation.middleware import welcome
from courseware.portal import attempt_facts
from courseware.prepared import Prepared

# A whole room starts together, and asks for its receipts together.
_to_start: Prepared[Assessment] = Prepared(
    lambda course, slug: Assessment.objects.defer("loaded", "instructions").filter(
        course=course, slug=slug, published=True
    ),
    *(int, str),
)
_own: Prepared[Attempt] = Prepared(
    lambda at, student: (
        Attempt.objects.filter(id=at, student=student)
        .select_related("assessment", "sitting")
        .defer("assessment__loaded", "assessment__instructions")
    ),
    *(int, int),
)
_states = Prepared(lambda at: Slot.objects.filter(attempt=at).values_list("state"), int)
_late = Prepared(
    lambda at: Answer.objects.filter(slot__attempt=at, outcome=Answer.Outcome.LATE).values_list(
        "id"
    ),
    int,
)


@member
def assessment(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, now = get_object_or_404(published(me.course), slug=slug), timezone.now()
    if work.purpose == Purpose.PROJECT:
        return redirect("project", me.course_id, slug)
    return render(request, "portal/assessment.html", attempt_facts.front(me, work, now))


@require_POST
@member
def start(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    if (work := _to_start.first(me.course_id, slug)) is None:
        raise Http404
    code = request.POST.get("code", "")
    attempt = starting.start(work, me, timezone.now(), code, partial(welcome, request))
    if work.question_items and not work.policy.sections:
        return redirect("question", me.course_id, attempt.id, 1)
    return redirect("attempt", me.course_id, attempt.id)


def _resume(me: Enrolment, attempt: Attempt) -> HttpResponse:
    """At the first question still to answer."""
    slots = attempt.slots.filter(section=attempt.clock.section(timezone.now().timestamp()))
    if slot := slots.filter(state=Slot.State.BLANK).first() or slots.first():
        return redirect("question", me.course_id, attempt.id, slot.position)
    return redirect("summary", me.course_id, attempt.id)


@member
def review(request: HttpRequest, me: Enrolment, attempt_id: int) -> HttpResponse:
    if (found := _own.first(attempt_id, me.id)) is None:
        raise Http404
    [attempt], work = settled([found], timezone.now()), found.assessment
    if not attempt.handed_in:
        return _resume(me, attempt)
    if work.purpose == Purpose.PROJECT:
        return redirect("project", me.course_id, work.slug)
    attempt.assessment, attempt.sitting = work, found.sitting
    context = attempt_facts.released(me, attempt) | {
        "assessment": work,
        "attempt": attempt,
        "marks_rule": rule(work, "marks"),
        "solutions_rule": rule(work, "solutions"),
        "answered": sum(state != Slot.State.BLANK for (state,) in _states(attempt.id)),
        "late": len(_late(attempt.id)),
    }
    return render(request, "portal/review.html", context)


urlpatterns = [
    path("a/<slug:slug>/", assessment, name="assessment"),
    path("a/<slug:slug>/start/", start, name="start"),
    path("attempts/<int:attempt_id>/", review, name="attempt"),
]
