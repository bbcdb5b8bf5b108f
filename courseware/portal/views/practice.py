"""Practice, and mastery by topic."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.assessments.listing import taught_units
from courseware.attempts import mastery, practice
from courseware.attempts.models import PracticeAnswer
from courseware.attempts.release import EVERYTHING
from courseware.attempts.saving import check_size
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.ui.questions import blocks, raw_from
from grader import questions


@member
def topics(request: HttpRequest, me: Enrolment) -> HttpResponse:
    history = practice.history(me, timezone.now())
    level = mastery.mastery(history)
    units = taught_units(me.course, timezone.now())
    taught = {slug for unit in units for slug, _ in unit.topics}
    history = [seen for seen in history if seen.topic in taught]
    context = {
        "units": [(u, [(slug, title, level.get(slug)) for slug, title in u.topics]) for u in units],
        "to_review": mastery.weak_topics(history) or mastery.missed(history),
    }
    return render(request, "portal/topics.html", context)


@require_POST
@member
def deal(request: HttpRequest, me: Enrolment) -> HttpResponse:
    dealt = practice.next_question(me, request.POST.get("scope", ""), timezone.now())
    return redirect("practice_question", me.course_id, dealt.id)


def _dealt(me: Enrolment, dealt_id: int) -> PracticeAnswer:
    return get_object_or_404(me.practice.select_related("variant__version"), id=dealt_id)


@member
def question(request: HttpRequest, me: Enrolment, dealt_id: int) -> HttpResponse:
    dealt, blank = _dealt(me, dealt_id), False
    raw, variant, version = dealt.raw, dealt.variant.parsed, dealt.variant.version
    if request.method == "POST":
        raw = raw_from(request.POST)
        reading = practice.answer(dealt, raw, timezone.now())
        blank = reading.blank
        if dealt.answered or not (blank or reading.problems):
            return redirect("practice_question", me.course_id, dealt.id)
    marking = questions.mark(variant, dealt.seed, raw) if dealt.answered else None
    unit = me.course.units.defer("note", "images").get(slug=version.unit)
    context = {
        "dealt": dealt,
        "blank": blank,
        "blocks": blocks(variant, dealt.seed, raw, marking),
        "shown": EVERYTHING,
        "unit": unit,
        "topic": dict(unit.topics).get(version.topic, unit.title),
    }
    return render(request, "portal/practice.html", context)


@require_POST
@member
def read(request: HttpRequest, me: Enrolment, dealt_id: int) -> HttpResponse:
    dealt, raw = _dealt(me, dealt_id), raw_from(request.POST)
    check_size(raw)
    reading = questions.read(dealt.variant.parsed, dealt.seed, raw)
    return JsonResponse({"shown": reading.shown, "problems": reading.problems})


urlpatterns = [
    path("practice/", topics, name="practice"),
    path("practice/next/", deal, name="practice_next"),
    path("practice/<int:dealt_id>/", question, name="practice_question"),
    path("practice/<int:dealt_id>/read/", read, name="practice_read"),
]
