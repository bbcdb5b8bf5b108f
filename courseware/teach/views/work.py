"""One student's work: attempts with every save, submissions with their code, and extensions."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone

from courseware.assessments.models import Purpose
from courseware.assessments.windows import Allowance
from courseware.attempts import saving, scheduling
from courseware.attempts.ending import settled
from courseware.attempts.models import Answer, Attempt, Slot
from courseware.attempts.release import EVERYTHING
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.grading.entrants import entrant_of
from courseware.grading.models import Submission
from courseware.teach.forms.assessments import ExtensionForm, ReasonForm
from courseware.teach.pages import form_page
from courseware.teach.views import assessments, people
from courseware.ui.downloads import stored_file
from courseware.ui.forms import posted, refusals_on
from courseware.ui.questions import slot_blocks
from courseware.ui.results import code_of, result_context
from grader import questions

SAVES_LISTED = 30  # of each answer, besides all that were held back


@staff
def student_work(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    work, who, now = assessments.find(me, slug), people.find(me, person_id), timezone.now()
    book = Book(me.course, [work], [who], now)
    made = entrant_of(work, who).submissions.select_related("task", "result", "job")
    context = {
        "assessment": work,
        "person": who,
        "cell": book.cell(work, who),
        "window": book.timetable.current(work, who, now),
        "attempts": [(a, book.attempt_cell(work, who, a)) for a in book.attempts[who.id, work.id]],
        "submissions": made.defer("result__report_data").order_by("-id")[:200],
        "counted": book.counted(work, who),
    }
    return render(request, "teach/student_work.html", context)


@instructor
def extension(request: HttpRequest, me: Enrolment, slug: str, person_id: int) -> HttpResponse:
    work, who = assessments.find(me, slug), people.find(me, person_id)
    granted = who.extensions.filter(assessment=work).values(
        "closes", "minutes", "attempts", "sitting"
    )
    form = ExtensionForm(posted(request), work, initial=granted.first())
    back = reverse("teach:student_work", args=[me.course_id, slug, who.id])
    if form.is_valid():
        data = form.cleaned_data
        extra = Allowance(
            closes=data["closes"], minutes=data["minutes"] or 0, attempts=data["attempts"] or 0
        )
        with refusals_on(form):
            sitting = data.get("sitting")
            scheduling.extend(me, work, who, extra, data["why"], timezone.now(), sitting)
            messages.success(request, "The extension was saved.")
            return redirect(back)
    lead = f"For {work}. Times are in {me.course.time_zone}. Clear all three to take it away."
    return form_page(request, form, f"Extension for {who}", lead=lead, back=back)


def _saves(slot: Slot) -> list[tuple[Answer, tuple[str, ...]]]:
    saves = list(slot.answers.all())
    held = [save for save in saves[:-SAVES_LISTED] if save.outcome in ("late", "conflict")]
    listed = reversed(held[-SAVES_LISTED:] + saves[-SAVES_LISTED:])
    return [(s, questions.described(slot.variant.parsed, slot.seed, s.raw)) for s in listed]


@staff
def attempt(request: HttpRequest, me: Enrolment, attempt_id: int) -> HttpResponse:
    ours = Attempt.objects.filter(student__course=me.course)
    [found] = settled([get_object_or_404(ours, id=attempt_id)], timezone.now())
    work, who = found.assessment, found.student
    if work.purpose == Purpose.PROJECT:
        return redirect("teach:mark_project", me.course_id, work.slug, who.id)
    slots = found.slots.select_related("variant").prefetch_related("answers")
    context = {
        "attempt": found,
        "cell": Book(me.course, [work], [who], timezone.now()).attempt_cell(work, who, found),
        "shown": EVERYTHING,
        "slots": [(slot, slot_blocks(slot, EVERYTHING), _saves(slot)) for slot in slots],
    }
    return render(request, "teach/attempt.html", context)


@staff
def accept(request: HttpRequest, me: Enrolment, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(Answer, id=answer_id, slot__attempt__student__course=me.course)
    form, slot = ReasonForm(posted(request)), answer.slot
    back = reverse("teach:attempt", args=[me.course_id, slot.attempt_id])
    if form.is_valid():
        saving.accept(me, answer, form.cleaned_data["why"], timezone.now())
        messages.success(request, f"That save now stands for question {slot.position}.")
        return redirect(back)
    lead = f"It becomes the answer of {slot.attempt.student} to question {slot.position}."
    return form_page(request, form, "Accept this save", lead=lead, verb="Accept", back=back)


def _submission(me: Enrolment, submission_id: int) -> Submission:
    return get_object_or_404(Submission, id=submission_id, student__course=me.course)


@staff
def submission(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    found = _submission(me, submission_id)
    context = result_context(found, me.course_id, private=True) | {"code": code_of(found)}
    return render(request, "teach/submission.html", context)


@staff
def file(request: HttpRequest, me: Enrolment, submission_id: int) -> FileResponse:
    found = _submission(me, submission_id)
    return stored_file(found.file, found.name)


urlpatterns = [
    path("a/<slug:slug>/students/<int:person_id>/", student_work, name="student_work"),
    path("a/<slug:slug>/students/<int:person_id>/extension/", extension, name="extension"),
    path("attempts/<int:attempt_id>/", attempt, name="attempt"),
    path("answers/<int:answer_id>/accept/", accept, name="accept"),
    path("submissions/<int:submission_id>/", submission, name="submission"),
    path("submissions/<int:submission_id>/file/", file, name="submission_file"),
]
