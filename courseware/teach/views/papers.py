"""An exam on paper: preparing the papers, and printing them and their keys."""

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from courseware.assessments.timetable import Timetable
from courseware.attempts.models import Slot
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.courses.names import Alphabetic
from courseware.invigilation import papers
from courseware.invigilation.models import Paper
from courseware.teach.halls import Hall, find_hall
from courseware.ui.questions import slot_blocks
from grader import questions

BUNDLE = 20  # papers to a print job
BY_NAME = [Alphabetic(f"student__user__{name}") for name in ("last_name", "first_name")]


def _bundles(hall: Hall) -> Paginator[Paper]:
    """Absentees keep their places, so a bundle of keys matches the bundle that was printed."""
    listed = papers.papers_in(hall.exam, hall.sitting).select_related("student__user", "attempt")
    return Paginator(listed.order_by("printed", *BY_NAME, "student__user__username"), BUNDLE)


@staff
def overview(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    count = papers.papers_in(hall.exam, hall.sitting).aggregate(
        all=Count("id"),
        waiting=Count("id", filter=Q(attempt__waiting=True)),
        marked=Count("id", filter=Q(attempt__waiting=False)),
        absent=Count("id", filter=Q(attempt=None)),
    )
    starts = enumerate(range(0, count["all"], BUNDLE), start=1)
    context = {
        "hall": hall,
        "count": count,
        "bundles": [(n, start + 1, min(start + BUNDLE, count["all"])) for n, start in starts],
        "job": papers.latest_job(hall.exam, hall.sitting),
        "obstacle": papers.obstacle(hall.exam),
        "unserved": papers.without_paper(hall.exam, hall.sitting).count(),
    }
    return render(request, "teach/invigilation/papers.html", context)


@require_POST
@instructor
def prepare(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    papers.prepare(me, hall.exam, hall.sitting)
    return redirect(hall.url("papers"))


def _bundle(request: HttpRequest, hall: Hall) -> list[tuple[Paper, list[Slot]]]:
    bundle = list(_bundles(hall).get_page(request.GET.get("page")))
    slots = Prefetch("attempt__slots", Slot.objects.prefetch_related("variant"))
    prefetch_related_objects(bundle, slots)
    return [(paper, list(paper.attempt.slots.all())) for paper in bundle if paper.attempt]


@staff
def print_papers(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    bundle = _bundle(request, hall)
    timetable = Timetable(me.course, [hall.exam], [paper.student for paper, _ in bundle])
    sheets = []
    for paper, slots in bundle:
        limits = timetable.of_sitting(hall.exam, paper.student, paper.sitting_id).limits
        sheets.append((paper, round(sum(limits) / 60), [(s, slot_blocks(s)) for s in slots]))
    return render(request, "teach/invigilation/printed.html", {"hall": hall, "sheets": sheets})


@staff
def print_keys(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall = find_hall(request, me, slug)
    sheets = [
        (paper, [(slot, questions.solution(slot.variant.parsed, slot.seed)) for slot in slots])
        for paper, slots in _bundle(request, hall)
    ]
    return render(request, "teach/invigilation/keys.html", {"hall": hall, "sheets": sheets})


urlpatterns = [
    path("a/<slug:slug>/papers/", overview, name="papers"),
    path("a/<slug:slug>/papers/prepare/", prepare, name="prepare_papers"),
    path("a/<slug:slug>/papers/print/", print_papers, name="print_papers"),
    path("a/<slug:slug>/papers/keys/", print_keys, name="print_keys"),
]
