"""The grid in which the marks of papers are entered."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.accounts.codes import tidied
from courseware.attempts.models import Slot
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook.book import Book
from courseware.invigilation import grid, papers
from courseware.refusal import Refused
from courseware.teach.halls import Hall, find_hall
from courseware.ui.paging import page_of_people


class Box(NamedTuple):
    slot: int
    position: int
    points: str
    was: str
    typed: str
    problem: str


def _id(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise Refused("That form was damaged. Reload the page and send it again.")
    return int(text)


def _entries(post: QueryDict) -> dict[int, grid.Entry]:
    slots = [name.removeprefix("mark-") for name in post if name.startswith("mark-")]
    return {
        _id(slot): grid.Entry(str(post[f"mark-{slot}"])[:40], post.get(f"was-{slot}", ""))
        for slot in slots
    }


def _save(request: HttpRequest, me: Enrolment, hall: Hall) -> None:
    """Every button saves what was typed."""
    post = request.POST
    with transaction.atomic():
        changed = grid.enter(me, hall.exam, _entries(post), timezone.now())
        for name, record in (("absent", papers.mark_absent), ("present", papers.mark_present)):
            if name in post:
                record(me, get_object_or_404(hall.exam.papers, id=_id(str(post[name]))))
    absent = papers.mark_rest_absent(me, hall.exam, hall.sitting) if "rest" in post else 0
    more = f" Recorded as absent: {absent}." if absent else ""
    messages.success(request, f"Saved. Papers whose marks changed: {changed}.{more}")


def _boxes(
    attempts: list[int], typed: dict[int, grid.Entry], problems: dict[int, str]
) -> dict[int, list[Box]]:
    boxes = defaultdict(list)
    slots = Slot.objects.filter(attempt__in=attempts)
    for slot, attempt, position, points, override in slots.values_list(
        "id", "attempt", "position", "points", "override"
    ):
        was = shown = grid.written(override)
        if (entry := typed.get(slot)) and entry.typed.strip() != entry.was:
            # A clash stays a clash until its message has been shown.
            was, shown = was if slot in problems else entry.was, entry.typed
        box = Box(slot, position, grid.written(points), was, shown, problems.get(slot, ""))
        boxes[attempt].append(box)
    return boxes


@staff
def paper_marks(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    hall, refusal, problems = find_hall(request, me, slug), "", {}
    if request.method == "POST":
        try:
            _save(request, me, hall)
            return redirect(request.get_full_path())
        except Refused as error:
            refusal = str(error)
            problems = error.problems if isinstance(error, grid.Faulty) else {}
    printed = papers.papers_in(hall.exam, hall.sitting).select_related("attempt")
    people = students(me.course).filter(id__in=printed.values("student"))
    coded = printed.filter(code=tidied(request.GET.get("q", "")[:40])).values("student")
    page = page_of_people(request, people)
    listed = list(people.filter(id__in=coded)) or list(page)
    own = {paper.student_id: paper for paper in printed.filter(student__in=listed)}
    attempts = [paper.attempt_id for paper in own.values() if paper.attempt_id]
    boxes = _boxes(attempts, _entries(request.POST), problems)
    book = Book(me.course, [hall.exam], listed, timezone.now())
    rows = [
        (
            who,
            paper := own[who.id],
            boxes.get(paper.attempt_id or 0, []),
            paper.attempt and book.attempt_cell(hall.exam, who, paper.attempt),
        )
        for who in listed
    ]
    heads = max(boxes.values(), key=len, default=[])
    context = {"hall": hall, "page": page, "rows": rows, "heads": heads, "refusal": refusal}
    return render(request, "teach/invigilation/marks.html", context)


urlpatterns = [path("a/<slug:slug>/papers/marks/", paper_marks, name="paper_marks")]
