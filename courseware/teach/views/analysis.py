"""What the class's work says: about an assessment, about a task, and about what to teach next."""

from collections.abc import Callable, Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.analysis import findings, responses, summaries
from courseware.analysis.models import Summary
from courseware.assessments.models import Purpose
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.grading.models import Submission
from courseware.teach import analysis_charts as charts
from courseware.teach.views import assessments
from courseware.ui.paging import PAGE, page_of_people
from courseware.ui.results import code_of

QUESTIONS_A_PAGE = 25
WEAKEST = 8  # topics
BEHIND = 10  # students named on the first page
MAX_LINES = 2000  # shown of each program

Context = dict[str, Any]


def _page(
    request: HttpRequest,
    me: Enrolment,
    about: tuple[Summary.Sort, int],
    template: str,
    shown: Callable[[Any], Context],
    **context: object,
) -> HttpResponse:
    """A page of a summary, where `shown` makes the context from its data. A post renews it."""
    again = request.method == "POST"
    summary = summaries.current(me.course, *about, timezone.now(), again)
    if again:
        return redirect(request.get_full_path())
    context |= {"summary": summary} | (shown(summary.data) if summary.data else {})
    return render(request, f"teach/analysis/{template}.html", context)


@staff
def assessment(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = assessments.find(me, slug)
    if work.purpose == Purpose.PROJECT:
        raise Http404

    def shown(data: Any) -> Context:
        found = findings.ASSESSMENT.validate_python(data)
        return {
            "found": found,
            "bars": charts.bars(found.distribution) if found.distribution else [],
            "page": Paginator(found.questions, QUESTIONS_A_PAGE).get_page(request.GET.get("page")),
            "doubted": sum(question.doubted for question in found.questions),
            "enough": responses.ENOUGH,
        }

    about = Summary.Sort.ASSESSMENT, work.id
    return _page(request, me, about, "assessment", shown, assessment=work)


def _named(me: Enrolment, lags: Iterable[findings.Lag]) -> list[tuple[Enrolment, findings.Lag]]:
    people = students(me.course).in_bulk([lag.student for lag in lags])
    return [(people[lag.student], lag) for lag in lags if lag.student in people]


@staff
def insights(request: HttpRequest, me: Enrolment) -> HttpResponse:
    def shown(data: Any) -> Context:
        found = findings.CLASS.validate_python(data | {"mastery": {}})
        most = max((topic.students for topic in found.topics), default=0)
        tried = [topic for topic in found.topics if 4 * topic.students >= most and topic.credit < 1]
        return {
            "found": found,
            "weakest": sorted(tried, key=lambda topic: topic.credit)[:WEAKEST],
            "behind": _named(me, found.behind[:BEHIND]),
            "size": students(me.course).count(),
        }

    return _page(request, me, (Summary.Sort.CLASS, me.course_id), "insights", shown)


@staff
def behind(request: HttpRequest, me: Enrolment) -> HttpResponse:
    def shown(data: Any) -> Context:
        found = findings.CLASS.validate_python(data | {"mastery": {}})
        page = Paginator(found.behind, PAGE).get_page(request.GET.get("page"))
        return {"found": found, "page": page, "behind": _named(me, list(page))}

    return _page(request, me, (Summary.Sort.CLASS, me.course_id), "behind", shown)


@staff
def mastery(request: HttpRequest, me: Enrolment) -> HttpResponse:
    def shown(data: Any) -> Context:
        found, unit = findings.CLASS.validate_python(data), request.GET.get("unit", "")
        columns, page = charts.headings(found, unit), page_of_people(request, students(me.course))
        return {
            "found": found,
            "unit": next((topic.unit_title for topic in found.topics if topic.unit == unit), ""),
            "columns": columns,
            "page": page,
            "overall": charts.heat([100 * topic.mastery for topic in found.topics], columns),
            "rows": [(each, charts.heat(found.mastery.get(each.id, ()), columns)) for each in page],
        }

    return _page(request, me, (Summary.Sort.CLASS, me.course_id), "mastery", shown)


def _submissions(me: Enrolment, pairs: Iterable[findings.Likeness]) -> dict[int, Submission]:
    made = Submission.objects.filter(task__course=me.course).select_related("student__user", "team")
    return made.in_bulk([each for pair in pairs for each in (pair.first, pair.second)])


@staff
def task(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    asked = get_object_or_404(me.course.tasks, slug=slug)

    def shown(data: Any) -> Context:
        found = findings.TASK.validate_python(data)
        made = _submissions(me, found.pairs)
        return {"found": found, "pairs": [(p, made[p.first], made[p.second]) for p in found.pairs]}

    return _page(request, me, (Summary.Sort.TASK, asked.id), "task", shown, task=asked)


def _side(submission: Submission, shared: Iterable[int]) -> Context:
    lines, marked = code_of(submission).rstrip().split("\n"), set(shared)
    listed = [(line, number in marked) for number, line in enumerate(lines[:MAX_LINES], 1)]
    return {"submission": submission, "lines": listed, "more": len(lines) - len(listed)}


@staff
def compare(
    request: HttpRequest, me: Enrolment, slug: str, first: int, second: int
) -> HttpResponse:
    """Any two submissions to the task, so that a link outlives the summary that listed them."""
    asked = get_object_or_404(me.course.tasks, slug=slug)
    made = asked.submissions.select_related("student__user", "team")
    left, right = (get_object_or_404(made, id=each) for each in (first, second))
    stored = me.course.summaries.filter(sort=Summary.Sort.TASK, subject=asked.id)
    data = stored.values_list("data", flat=True).first()
    pairs = findings.TASK.validate_python(data).pairs if data else ()
    pair = next((each for each in pairs if (each.first, each.second) == (first, second)), None)
    shared = (pair.first_lines, pair.second_lines) if pair else ((), ())
    context = {
        "task": asked,
        "pair": pair,
        "sides": list(map(_side, (left, right), shared, strict=True)),
    }
    return render(request, "teach/analysis/compare.html", context)


urlpatterns = [
    path("a/<slug:slug>/analysis/", assessment, name="analysis"),
    path("insights/", insights, name="insights"),
    path("insights/behind/", behind, name="behind"),
    path("insights/mastery/", mastery, name="mastery"),
    path("insights/tasks/<slug:slug>/", task, name="task_insights"),
    path("insights/tasks/<slug:slug>/<int:first>/<int:second>/", compare, name="compare"),
]
