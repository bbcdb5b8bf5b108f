"""Starting a regrade: of a question in an assessment, of a task, or of one submission."""

from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from courseware.assessments.models import Assessment
from courseware.attempts.saving import check_size
from courseware.bank.models import Question, Variant
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.grading.models import Submission
from courseware.refusal import Refused
from courseware.regrading import dealt, proposing, set_aside, standing, task_files
from courseware.regrading.deciding import MAX_REASON
from courseware.regrading.models import Regrade
from courseware.teach.forms.regrading import KeyForm, TaskChangeForm
from courseware.teach.views import assessments
from courseware.teach.views.regrades import listed
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import PAGE
from courseware.ui.questions import blocks, raw_from
from grader import questions


def _preview(regrade: Regrade) -> HttpResponse:
    return redirect("teach:regrade", regrade.course_id, regrade.id)


@instructor
def question_list(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = assessments.find(me, slug)
    found = dealt.questions_of(work).select_related("latest").order_by("id")
    context = {
        "assessment": work,
        "page": Paginator(found, PAGE).get_page(request.GET.get("page")),
        "dropped": standing.dropped_from(work),
    }
    return render(request, "teach/regrading/questions.html", context)


def _new_key(
    request: HttpRequest, me: Enrolment, work: Assessment, form: KeyForm, bases: list[Variant]
) -> Regrade:
    data, raw = form.cleaned_data, raw_from(request.POST)
    base = next((variant for variant in bases if variant.id == data["base"]), None)
    if base is None:
        raise Refused("The question was edited after you opened this page. Open it again.")
    check_size(raw)
    also = request.POST.get("action") == "accept"
    explanation = data["explanation"].replace("\r\n", "\n")
    return proposing.new_key(me, work, base, data["seed"], raw, also=also, explanation=explanation)


def _key_context(
    request: HttpRequest, work: Assessment, base: Variant, form: KeyForm
) -> dict[str, object]:
    solution, given = questions.solution(base.parsed, 0), dealt.given(work, base)
    retyped = form.is_bound and request.POST.get("seed") == "0"
    drawn = blocks(base.parsed, 0, raw_from(request.POST) if retyped else solution.raw)
    return {
        "base": base,
        "form": form,
        "blocks": [b if n in given else replace(b, fields=[]) for n, b in enumerate(drawn)],
        "given": [(n, solution.sections[n].key, answers) for n, answers in given.items()],
    }


def _question_context(work: Assessment, asked: Question) -> dict[str, object]:
    slots = dealt.slots_of(work, asked)
    return {
        "assessment": work,
        "question": asked,
        "count": slots.count(),
        "older": slots.exclude(variant__version=asked.latest_id).count(),
        "dropped": asked.id in standing.dropped_from(work),
        "regrades": listed(work.regrades.filter(question=asked))[:PAGE],
    }


@instructor
def question(request: HttpRequest, me: Enrolment, slug: str, question_slug: str) -> HttpResponse:
    work = assessments.find(me, slug)
    asked = get_object_or_404(me.course.questions, slug=question_slug)
    action, bases = request.POST.get("action"), dealt.wordings(work, asked)
    if action in ("drop", "latest"):
        propose = proposing.drop if action == "drop" else proposing.latest_version
        return _preview(propose(me, work, asked))
    form = KeyForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return _preview(_new_key(request, me, work, form, bases))
    context = _question_context(work, asked) | {"bases": bases}
    if bases:
        chosen = request.POST.get("base") or request.GET.get("wording")
        base = next((variant for variant in bases if str(variant.id) == chosen), bases[0])
        context |= _key_context(request, work, base, form)
    return render(request, "teach/regrading/question.html", context)


@instructor
def task(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    found = get_object_or_404(me.course.tasks.select_related("latest", "current"), slug=slug)
    if request.POST.get("action") == "latest":
        return _preview(proposing.waiting_version(me, found))
    base = task_files.starting_point(found)
    if base is None:
        raise Refused("The task is not ready yet, so there is nothing to regrade.")
    form = TaskChangeForm(posted(request), request.FILES or None, base)
    if form.is_valid():
        with refusals_on(form):
            if request.POST.get("base") != str(base.id):
                raise Refused("The task was changed after you opened this page. Open it again.")
            return _preview(proposing.changed_task(me, found, form.sources()))
    context = {"task": found, "form": form, "regrades": listed(found.regrades.all())[:PAGE]}
    return render(request, "teach/regrading/task.html", context)


@require_POST
@staff
def submission(request: HttpRequest, me: Enrolment, submission_id: int) -> HttpResponse:
    found = get_object_or_404(Submission, id=submission_id, student__course=me.course)
    try:
        why = request.POST.get("why", "").replace("\0", "")[:MAX_REASON]
        set_aside.grade_again(me, found, why)
        messages.success(request, "It is being graded again, and costs no attempt.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("teach:submission", me.course_id, found.id)


urlpatterns = [
    path("a/<slug:slug>/regrade/", question_list, name="regrade_questions"),
    path("a/<slug:slug>/regrade/<slug:question_slug>/", question, name="regrade_question"),
    path("tasks/<slug:slug>/regrade/", task, name="regrade_task"),
    path("submissions/<int:submission_id>/regrade/", submission, name="regrade_submission"),
]
