"""What staff do for one candidate: time, handing in, reopening, devices and a sign-in code."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.attempts.ending import expire_overdue
from courseware.attempts.models import Attempt
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.invigilation import conducting, devices, passes, room
from courseware.invigilation.models import Device
from courseware.teach.forms.assessments import ReasonForm
from courseware.teach.forms.invigilation import MinutesForm
from courseware.teach.halls import find_exam, find_hall
from courseware.teach.pages import form_page
from courseware.ui.forms import posted, refusals_on


def _attempt(me: Enrolment, attempt_id: int) -> Attempt:
    return get_object_or_404(Attempt, id=attempt_id, student__course=me.course)


def _page_of(attempt: Attempt) -> str:
    work = attempt.assessment
    if not work.is_exam or attempt.student.is_staff or not attempt.student.active:
        return reverse("teach:attempt", args=[work.course_id, attempt.id])
    url = reverse("teach:candidate", args=[work.course_id, work.slug, attempt.student_id])
    return f"{url}?sitting={attempt.sitting_id}" if attempt.sitting_id else url


@staff
def candidate(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    hall, now = find_hall(request, me, slug), timezone.now()
    who = get_object_or_404(students(me.course), id=person_id)
    attempts = conducting.attempts_in(hall.exam, hall.sitting).filter(student=who)
    expire_overdue(attempts, now)
    [seat] = room.seats([who], attempts, now)
    context = {"hall": hall, "seat": seat, "attempt": seat.attempt}
    return render(request, "teach/invigilation/candidate.html", context)


def _act(
    request: HttpRequest, attempt: Attempt, form: Form, act: Callable[..., object], **words: str
) -> HttpResponse:
    if form.is_valid():
        with refusals_on(form):
            act(now=timezone.now(), **form.cleaned_data)
            messages.success(request, words["done"])
            return redirect(_page_of(attempt))
    title = f"{words['verb']} for {attempt.student}"
    return form_page(request, form, title, back=_page_of(attempt), **words)


@staff
def add_time(request: HttpRequest, me: Enrolment, attempt_id: int) -> HttpResponse:
    attempt = _attempt(me, attempt_id)
    return _act(
        request,
        attempt,
        MinutesForm(posted(request)),
        partial(conducting.add_time, me, Attempt.objects.filter(id=attempt.id)),
        verb="Add time",
        lead="It goes to the section that they are in, and reaches their clock within 15 seconds.",
        done="The time was added.",
    )


@staff
def end_attempt(request: HttpRequest, me: Enrolment, attempt_id: int) -> HttpResponse:
    attempt = _attempt(me, attempt_id)
    return _act(
        request,
        attempt,
        ReasonForm(posted(request)),
        partial(conducting.hand_in, me, attempt),
        verb="Hand in",
        lead="What they have saved is marked. You can reopen the attempt afterwards.",
        done="The attempt was handed in.",
    )


@staff
def reopen(request: HttpRequest, me: Enrolment, attempt_id: int) -> HttpResponse:
    attempt = _attempt(me, attempt_id)
    return _act(
        request,
        attempt,
        MinutesForm(posted(request)),
        partial(conducting.reopen, me, attempt),
        verb="Reopen",
        lead="They keep their answers, and get at least this long from now. "
        "If the keys have been released, they may have seen them.",
        done="The attempt is open again.",
    )


@require_POST
@staff
def device(request: HttpRequest, me: Enrolment, device_id: int) -> HttpResponse:
    found = get_object_or_404(Device, id=device_id, attempt__student__course=me.course)
    devices.decide(me, found, "approve" in request.POST, timezone.now())
    if "live" in request.POST:
        return redirect(find_hall(request, me, found.attempt.assessment.slug).url("invigilate"))
    return redirect(_page_of(found.attempt))


@require_POST
@staff
def exam_pass(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    exam, who = find_exam(me, slug), get_object_or_404(students(me.course), id=person_id)
    context = {"exam": exam, "student": who, "code": passes.issue(me, exam, who, timezone.now())}
    return render(request, "teach/invigilation/pass.html", context)


urlpatterns = [
    path("a/<slug:slug>/invigilate/<int:person_id>/", candidate, name="candidate"),
    path("a/<slug:slug>/invigilate/<int:person_id>/code/", exam_pass, name="exam_pass"),
    path("attempts/<int:attempt_id>/add-time/", add_time, name="add_time"),
    path("attempts/<int:attempt_id>/hand-in/", end_attempt, name="end_attempt"),
    path("attempts/<int:attempt_id>/reopen/", reopen, name="reopen"),
    path("devices/<int:device_id>/", device, name="device"),
]
