"""The gradebook, its downloads, and final marks."""

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import slugify

from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook import export, locking, sheets
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.columns import Layout
from courseware.gradebook.ledger import Ledger
from courseware.gradebook.models import LockedMark, TypedMark
from courseware.grading.models import Submission
from courseware.teach.forms.gradebook import FinalsForm
from courseware.ui.downloads import made_file
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people
from courseware.uncollected import uncollected

WRITERS = {"csv": sheets.as_csv, "xlsx": sheets.as_xlsx}
TONES = {State.MISSING: " bad", State.WAITING: " busy", State.UNDER_WAY: " busy"}
UNMARKED = {
    state: format_html(
        '<span class="badge{}">{}</span>',
        TONES.get(state, ""),
        state.replace("_", " ").capitalize(),
    )
    for state in State
} | {State.NOT_YET: "–"}


def _drawn(cell: Cell, overridden: bool, dropped: bool) -> str:
    """Holds only numbers and fixed words. A template for each of 2,000 cells is too slow."""
    text = UNMARKED[cell.state] if cell.mark is None else f"{export.written(cell):f}"
    if dropped and cell.state in (State.MARKED, State.MISSING):
        text = f'<s title="Dropped">{text}</s>'
    notes = '<sup title="Overridden">*</sup>' * overridden + '<sup title="Late">L</sup>' * cell.late
    return f'<td class="number">{text}{notes}</td>'


def _hidden_with_marks(layout: Layout) -> list[Assessment]:
    ids = [column.source.id for column in layout.hidden]
    worked = Q()
    for model in (Attempt, Submission, TypedMark):
        rows = model.objects.filter(assessment=OuterRef("id"), student__role="student")
        worked |= Q(Exists(rows))
    return list(Assessment.objects.filter(worked, id__in=ids).only("title"))


@staff
def gradebook(request: HttpRequest, me: Enrolment) -> HttpResponse:
    page = page_of_people(request, students(me.course))
    ledger = Ledger(me.course, list(page), timezone.now())
    layout, rows = ledger.layout, []
    assessed = {column.key for column in layout.columns if not column.is_hand_entered}
    for account in map(ledger.account, page):
        dropped = {key for part in account.total.subtotals for key in part.dropped}
        cells = account.cells.items()
        drawn = (
            _drawn(cell, cell.typed and key in assessed, key in dropped) for key, cell in cells
        )
        rows.append((account, mark_safe("".join(drawn))))
    context = {
        "layout": layout,
        "outside": len(layout.columns) - sum(len(group.keys) for group in layout.groups),
        "hidden": _hidden_with_marks(layout),
        "page": page,
        "rows": rows,
    }
    return render(request, "teach/gradebook.html", context)


@staff
@uncollected()
def download(request: HttpRequest, me: Enrolment, suffix: str) -> FileResponse:
    if suffix not in WRITERS:
        raise Http404
    content = WRITERS[suffix](export.rows(me.course, timezone.now()))
    return made_file(content, f"{slugify(me.course.title) or 'course'}-marks.{suffix}")


def _act(request: HttpRequest, me: Enrolment, form: FinalsForm) -> str:
    """Returns the address to go on to."""
    data = form.cleaned_data
    people, action = form.chosen(students(me.course)), data["action"]
    if action == "lock" and len(people) > locking.AT_ONCE:
        return f"{request.path}?job={locking.lock_in_background(me, data['unfinished_too']).id}"
    if action == "lock":
        told = locking.told(*locking.lock(me, people, timezone.now(), data["unfinished_too"]))
    else:
        count = (
            locking.unlock(me, people, data["reason"])
            if action == "unlock"
            else locking.set_released(me, people, action == "release")
        )
        told = f"{form.DONE[action]} {count} final mark{pluralize(count)}."
    messages.success(request, told)
    query = request.GET.copy()
    query.pop("job", None)
    return f"{request.path}?{query.urlencode()}".rstrip("?")


@instructor
def finals(request: HttpRequest, me: Enrolment) -> HttpResponse:
    form = FinalsForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(_act(request, me, form))
    asked = request.GET.get("job", "")[:18]
    job = locking.job_of(me.course, int(asked) if asked.isdecimal() else None)
    page = page_of_people(request, students(me.course))
    ledger = Ledger(me.course, list(page), timezone.now())
    locks = LockedMark.objects.filter(student__in=students(me.course))
    context = {
        "form": form,
        "layout": ledger.layout,
        "hidden": _hidden_with_marks(ledger.layout),
        "page": page,
        "accounts": [ledger.account(student) for student in page],
        "ticked": form.ticked,
        "job": job,
        "everyone": students(me.course).count(),
        "locked": locks.count(),
        "released": locks.filter(released=True).count(),
    }
    return render(request, "teach/gradebook/finals.html", context)


urlpatterns = [
    path("gradebook/", gradebook, name="gradebook"),
    path("gradebook.<slug:suffix>", download, name="gradebook_file"),
    path("gradebook/finals/", finals, name="gradebook_finals"),
]
