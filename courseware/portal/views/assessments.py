"""An assessment's front page, starting it, and looking back at an attempt."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.attempts import starting
from courseware.attempts.ending import settled
from courseware.attempts.models import Answer, Attempt, Slot
from courseware.attempts.release import rule
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.ui.questions import slot_blocks


@member
def assessment(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, now = get_object_or_404(published(me.course), slug=slug), timezone.now()
    if work.purpose == Purpose.PROJECT:
        return redirect("project", me.course_id, slug)
    book = Book(me.course, [work], [me], now, as_student=True)
    made, window = book.attempts[me.id, work.id], book.timetable.current(work, me, now)
    opened = bool(made) if work.is_supervised else bool(window and window.has_opened(now))
    context = {
        "assessment": work,
        "window": window,
        "minutes": window and round(sum(window.limits) / 60),
        "cell": book.cell(work, me),
        "attempts": [(attempt, book.attempt_cell(work, me, attempt)) for attempt in made],
        "under_way": next((attempt for attempt in made if not attempt.handed_in), None),
        "left": window and starting.attempts_left(window, made),
        "obstacle": starting.obstacle(work, window, made, now),
        "tasks": work.task_items if opened else [],
    }
    return render(request, "portal/assessment.html", context)


@require_POST
@member
def start(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = get_object_or_404(me.course.assessments.defer("loaded"), slug=slug, published=True)
    attempt = starting.start(work, me, timezone.now(), request.POST.get("code", ""))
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
    now = timezone.now()
    [attempt] = settled([get_object_or_404(me.attempts, id=attempt_id)], now)
    if not attempt.handed_in:
        return _resume(me, attempt)
    work = get_object_or_404(published(me.course), id=attempt.assessment_id)
    if work.purpose == Purpose.PROJECT:
        return redirect("project", me.course_id, work.slug)
    book = Book(me.course, [work], [me], now, as_student=True)
    shown = book.shown(work, attempt.sitting_id)
    # An exam's paper stays in the room while anybody has yet to sit it.
    visible = shown.keys or shown.solutions or not work.is_exam
    visible &= not (attempt.ending == Attempt.Ending.PAPER and attempt.waiting)
    slots = attempt.slots.select_related("variant") if visible else []
    context = {
        "assessment": work,
        "attempt": attempt,
        "cell": book.attempt_cell(work, me, attempt),
        "shown": shown,
        "marks_rule": rule(work, "marks"),
        "solutions_rule": rule(work, "solutions"),
        "answered": attempt.slots.exclude(state=Slot.State.BLANK).count(),
        "late": Answer.objects.filter(slot__attempt=attempt, outcome=Answer.Outcome.LATE).count(),
        "slots": [(slot, slot_blocks(slot, shown)) for slot in slots],
    }
    return render(request, "portal/review.html", context)


urlpatterns = [
    path("a/<slug:slug>/", assessment, name="assessment"),
    path("a/<slug:slug>/start/", start, name="start"),
    path("attempts/<int:attempt_id>/", review, name="attempt"),
]
