"""A course's regrades: the history, and each one's preview, progress and undo."""

from collections import defaultdict
from fractions import Fraction

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.courses.names import BY_NAME
from courseware.regrading import deciding, describing, effects, proposing, set_aside, standing
from courseware.regrading.models import Regrade
from courseware.teach.forms.regrading import ApplyForm
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import PAGE, page_of_people


def listed(regrades: QuerySet[Regrade]) -> QuerySet[Regrade]:
    shown = regrades.exclude(state=Regrade.State.DISCARDED)
    return shown.select_related("by__user").defer("effect", "corrected")


@instructor
def history(request: HttpRequest, me: Enrolment) -> HttpResponse:
    failed = set_aside.set_aside(me.course).select_related("student__user", "task")
    context = {
        "page": Paginator(listed(me.course.regrades.all()), PAGE).get_page(request.GET.get("page")),
        "set_aside": failed[:PAGE],
        "set_aside_count": failed.count(),
    }
    return render(request, "teach/regrading/history.html", context)


def _effect_context(request: HttpRequest, found: Regrade) -> dict[str, object]:
    effect, moves = effects.stored(found), defaultdict(list)
    named = found.course.assessments.only("course", "slug", "title").in_bulk()
    for move in effect.moves:
        moves[move.student].append((named[move.assessment], move))
    people = found.course.enrolments.filter(id__in=moves).select_related("user")
    page = page_of_people(request, people.order_by(*BY_NAME))
    differences = [move.difference for move in effect.moves]
    return {
        "tally": effect.tally,
        "up": sum(difference > 0 for difference in differences),
        "down": sum(difference < 0 for difference in differences),
        "gain": max([Fraction(0), *differences]),
        "loss": -min([Fraction(0), *differences]),
        "page": page,
        "rows": [(student, *row) for student in page for row in moves[student.id]],
    }


@instructor
def regrade(request: HttpRequest, me: Enrolment, regrade_id: int) -> HttpResponse:
    found = get_object_or_404(me.course.regrades, id=regrade_id)
    action = request.POST.get("action")
    if action == "undo":
        return redirect("teach:regrade", me.course_id, proposing.undo(me, found).id)
    if action in ("refresh", "discard"):
        (deciding.refresh if action == "refresh" else deciding.discard)(found)
        return redirect(request.path)
    form = ApplyForm(posted(request), initial={"why": found.why})
    if form.is_valid():
        with refusals_on(form):
            read = found.edition if request.POST.get("edition") == str(found.edition) else None
            deciding.apply(me, found, read, form.cleaned_data["why"])
            return redirect(request.path)
    context: dict[str, object] = {"regrade": found, "form": form}
    context["working"] = found.job is not None and found.job.finished is None
    if not context["working"] and found.effect and found.state != Regrade.State.FAILED:
        context |= _effect_context(request, found)
        context["described"] = describing.describe(found)
        context["undo_obstacle"] = standing.undo_obstacle(found)
    return render(request, "teach/regrading/regrade.html", context)


urlpatterns = [
    path("regrades/", history, name="regrades"),
    path("regrades/<int:regrade_id>/", regrade, name="regrade"),
]
