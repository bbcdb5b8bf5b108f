"""The bank: finding questions, and the editor with its preview."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from courseware.attempts.release import EVERYTHING
from courseware.bank.models import Question, QuestionVersion
from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.courses.names import Alphabetic
from courseware.editing import questions as editing
from courseware.editing import trials
from courseware.editing.questions import GENERATOR
from courseware.teach.editors import Editor
from courseware.teach.forms import kinds
from courseware.teach.forms.editing import KINDS, USES, Topics, question_shape, topics_of
from courseware.ui.errors import wants_json
from courseware.ui.paging import PAGE
from courseware.ui.questions import Block, blocks
from grader import questions
from grader.authoring.images import embedded

SUGGESTED = 20


@instructor
def bank(request: HttpRequest, me: Enrolment) -> HttpResponse:
    asked = [request.GET.get(key, "").replace("\0", "")[:200] for key in ("q", "topic", "kind")]
    found = editing.search(me.course, *asked)
    if wants_json(request):
        suggested = found.values_list("slug", "latest__opening", "latest__use")[:SUGGESTED]
        return JsonResponse({"found": [(s, f"{text} ({use})") for s, text, use in suggested]})
    topics = topics_of(me.course)
    titles = {slug: title for _, pairs in topics for slug, title in pairs}
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    shown = ((row, row.latest) for row in page if row.latest)
    context = {
        "page": page,
        "rows": [(row, v, titles.get(v.topic), KINDS.get(v.kind), USES[v.use]) for row, v in shown],
        "topics": topics,
        "kinds": KINDS,
        "searched": any(asked),
        "tasks": me.course.tasks.exclude(latest=None).order_by(Alphabetic("title"), "id"),
    }
    return render(request, "teach/editing/bank.html", context)


def _found(me: Enrolment, slug: str) -> tuple[Question | None, QuestionVersion | None]:
    """A retired question opens as it last was, and saving it brings it back."""
    if not slug:
        return None, None
    row = get_object_or_404(me.course.questions.select_related("latest"), slug=slug)
    return row, row.latest or row.versions.order_by("id").last()


def _editor(
    request: HttpRequest, topics: Topics, row: Question | None, version: QuestionVersion | None
) -> Editor:
    start: dict[str, Any] = {"kind": "choice", "topic": request.GET.get("topic")}
    if version:
        start = {"topic": version.topic, "use": version.use, "kind": GENERATOR}
        start |= version.content if version.generated else kinds.to_values(version.content)
    return Editor(request, question_shape(topics, row is None), start, editing.stamp(row))


def _content(editor: Editor, row: Question | None) -> tuple[str, str, dict[str, Any], str]:
    """The topic, use, content and name. It may name the images of any of its versions."""
    values = editor.form.values()
    topic, use, name = values.pop("topic"), values.pop("use"), values.pop("name", "")
    stored: dict[str, str] = {}
    for held in row.versions.values_list("content", flat=True) if row else ():
        stored |= held.get("images", {})
    images = editor.images(stored)
    if values["kind"] == GENERATOR:
        return (
            topic,
            use,
            editing.generator_content(values.get("source", ""), topic, use, images),
            name,
        )
    return topic, use, editing.fixed_content(kinds.to_content(values), images), name


@instructor
def question(request: HttpRequest, me: Enrolment, slug: str = "") -> HttpResponse:
    (row, version), topics = _found(me, slug), topics_of(me.course)
    if not topics:
        messages.success(
            request, "A question belongs to a topic, so begin with a unit and its topics."
        )
        return redirect("teach:new_unit", me.course_id)
    editor = _editor(request, topics, row, version)
    with editor.refusals():
        if row and "retire" in request.POST:
            editing.retire(me, slug, editor.seen)
            messages.success(request, f"The question {slug} was retired.")
            return redirect("teach:bank", me.course_id)
        if editor.form.is_valid():
            slug, seen = ("", "") if "copy" in request.POST else (slug, editor.seen)
            topic, use, content, name = _content(editor, row)
            slug = editing.save(me, slug, seen, topic, use, content, name or str(row or ""))
            messages.success(request, "The question was saved.")
            return redirect("teach:question", me.course_id, slug)
    address = reverse("teach:try_question", args=[me.course_id])
    return editor.page(
        "question", question=row, version=version, preview=f"{address}?of={row or ''}"
    )


def solved(variant: questions.Variant, seed: int) -> list[Block]:
    """The question as a student sees it, answered rightly, with its explanation."""
    raw = questions.solution(variant, seed).raw
    return blocks(variant, seed, raw, questions.mark(variant, seed, raw))


def _previewed(variants: list[questions.Variant], problems: list[str]) -> JsonResponse:
    drawn = [solved(variant, seed) for seed, variant in enumerate(variants)]
    context = {"variants": drawn, "problems": problems, "shown": EVERYTHING}
    return JsonResponse({"html": render_to_string("teach/editing/variants.html", context)})


@require_POST
@instructor
def try_question(request: HttpRequest, me: Enrolment) -> HttpResponse:
    row, _ = _found(me, request.GET.get("of", "").replace("\0", ""))
    editor = Editor(request, question_shape(topics_of(me.course), False), {}, "")
    with editor.refusals():
        if editor.form.is_valid():
            content = _content(editor, row)[2]
            if "source" in content:
                trial = trials.ask(me, content)
                return JsonResponse({"wait": reverse("teach:trial", args=[me.course_id, trial.id])})
            images = content.pop("images", {})
            return _previewed([questions.load(embedded(content, images))], [])
    return _previewed([], [*editor.problems, *editor.form.problems()])


@instructor
def trial(request: HttpRequest, me: Enrolment, trial_id: int) -> HttpResponse:
    """A trial that a later one replaced is answered too: two tabs may be open."""
    outcomes = list(me.trials.filter(id=trial_id).values_list("outcome", flat=True))
    if not outcomes:
        get_object_or_404(me.trials.filter(id__gt=trial_id)[:1])
        return _previewed([], ["Another tab asked for a preview. Type here to get this one back."])
    if outcomes[0] is None:
        return JsonResponse({"wait": request.path})
    return _previewed(list(map(questions.load, outcomes[0]["variants"])), outcomes[0]["problems"])


urlpatterns = [
    path("bank/", bank, name="bank"),
    path("bank/new/", question, name="new_question"),
    path("bank/try/", try_question, name="try_question"),
    path("bank/try/<int:trial_id>/", trial, name="trial"),
    path("bank/q/<slug:slug>/", question, name="question"),
]
