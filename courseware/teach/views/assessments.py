"""One assessment: who has done it, its rules, opening, closing, releasing and sittings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment, Purpose, Sitting
from courseware.attempts import release, scheduling
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook.book import Book
from courseware.teach.forms.assessments import RulesForm, SittingForm
from courseware.teach.pages import form_page
from courseware.teach.phases import phase
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people


def find(me: Enrolment, slug: str) -> Assessment:
    return get_object_or_404(assessments_of(me.course), slug=slug)


@staff
def assessment(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, now = find(me, slug), timezone.now()
    page = page_of_people(request, students(me.course))
    book = Book(me.course, [work], list(page), now)
    shown = release.Releases(me.course, [work], now).of(work)
    context = {
        "assessment": work,
        "phase": phase(work, book.timetable.general(work), now),
        "sittings": work.sittings.all(),
        "releases": [
            (part, release.rule(work, part), getattr(shown, part), part in work.released)
            for part in release.PARTS
        ],
        "page": page,
        "rows": [
            (s, book.cell(work, s), book.attempts[s.id, work.id], book.entries[s.id, work.id])
            for s in page
        ],
    }
    return render(request, "teach/assessment.html", context)


@instructor
def rules(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = find(me, slug)
    form = RulesForm(posted(request), work)
    if form.is_valid():
        with refusals_on(form):
            scheduling.change_rules(me, work, now=timezone.now(), **form.cleaned_data)
            messages.success(request, "The rules were saved.")
            return redirect("teach:assessment", me.course_id, slug)
    return render(request, "teach/rules.html", {"assessment": work, "form": form})


@require_POST
@instructor
def open_or_close(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, opening = find(me, slug), "open" in request.POST
    (scheduling.open_now if opening else scheduling.close_now)(me, work, timezone.now())
    messages.success(request, f"{work} is {'open' if opening else 'closed'}.")
    if "listed" in request.POST:
        return redirect("teach:course", me.course_id)
    return redirect("teach:assessment", me.course_id, slug)


@require_POST
@instructor
def set_released(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    part = request.POST.get("release") or request.POST.get("withdraw", "")
    scheduling.set_released(me, find(me, slug), part, "release" in request.POST)
    return redirect("teach:assessment", me.course_id, slug)


@instructor
def sitting(request: HttpRequest, me: Enrolment, slug: str, sitting_id: int = 0) -> HttpResponse:
    work = get_object_or_404(me.course.assessments, slug=slug, purpose=Purpose.EXAM)
    held = (
        get_object_or_404(work.sittings, id=sitting_id) if sitting_id else Sitting(assessment=work)
    )
    named = held.candidates.values_list("user__username", flat=True) if sitting_id else []
    form = SittingForm(posted(request), instance=held, initial={"named": "\n".join(named)})
    back = reverse("teach:assessment", args=[me.course_id, slug])
    if form.is_valid():
        with refusals_on(form):
            scheduling.save_sitting(me, held, form.cleaned_data["named"], timezone.now())
            return redirect(back)
    lead = f"Times are in {me.course.time_zone}. They replace the exam's own opening and closing."
    if not work.sittings.exists():
        lead += " If students have sat it already, that stays as its first sitting."
    return form_page(request, form, f"A sitting of {work}", lead=lead, back=back)


@staff
def task(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    found = get_object_or_404(me.course.tasks.select_related("latest", "current"), slug=slug)
    return render(request, "teach/task.html", {"task": found})


urlpatterns = [
    path("a/<slug:slug>/", assessment, name="assessment"),
    path("a/<slug:slug>/rules/", rules, name="rules"),
    path("a/<slug:slug>/open/", open_or_close, name="open_or_close"),
    path("a/<slug:slug>/release/", set_released, name="release"),
    path("a/<slug:slug>/sittings/new/", sitting, name="new_sitting"),
    path("a/<slug:slug>/sittings/<int:sitting_id>/", sitting, name="sitting"),
    path("tasks/<slug:slug>/", task, name="task"),
]
