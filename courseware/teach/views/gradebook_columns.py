"""One column of the gradebook: typing it in, importing it, and hand-entered columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.utils import timezone

from courseware import files
from courseware.assessments.models import Assessment
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook import arranging, entering, importing, typed
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.columns import Column, columns_of
from courseware.gradebook.models import HandColumn, hand_key
from courseware.gradebook.reading import text_of
from courseware.privacy import sheets
from courseware.teach.forms.gradebook import GridForm, HandColumnForm, MappingForm, UploadForm
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import page_of_people

SHOWN = 200  # lines of each list in a preview


def _column(me: Enrolment, slug: str) -> Column:
    for column in columns_of(me.course):
        if column.key == slug:
            return column
    raise Http404


def _computed(me: Enrolment, column: Column, people: Sequence[Enrolment]) -> dict[int, Cell]:
    """Each student's cell as it would be with nothing typed."""
    if not isinstance(work := column.source, Assessment):
        return {student.id: Cell(State.NOT_YET, column.possible) for student in people}
    book = Book(me.course, [work], people, timezone.now(), lean=True)
    return {student.id: book.computed(work, student) for student in people}


def _saved(request: HttpRequest, count: int) -> None:
    messages.success(request, f"Saved {count} mark{pluralize(count)}.")


@staff
def grid(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    column, page = _column(me, slug), page_of_people(request, students(me.course))
    data = posted(request)
    # The class may have changed since the page was drawn, so a post names its own rows.
    people = GridForm.posted_for(data, students(me.course)) if data is not None else list(page)
    form = GridForm(data, column, people, entering.standing(column, people))
    if form.is_valid():
        with refusals_on(form):
            _saved(request, form.save(me))
            return redirect(request.get_full_path())
    history = defaultdict(list)
    marks = column.source.typed_marks.filter(student__in=people)
    for mark in marks.select_related("by").order_by("-id"):
        history[mark.student_id].append((mark, text_of(typed.value_of(mark.value))))
    computed = _computed(me, column, people)
    rows = [(line, computed[line.student.id], history[line.student.id]) for line in form.lines]
    context = {"column": column, "page": page, "form": form, "rows": rows}
    return render(request, "teach/gradebook/grid.html", context)


def _signer(me: Enrolment) -> Signer:
    """A stored file is named by its digest, and only its uploader may name it here."""
    return Signer(salt=f"marks of {me.id}")


def _preview(request: HttpRequest, me: Enrolment, column: Column, token: str) -> HttpResponse:
    try:
        content = files.get(_signer(me).unsign(token))
    except BadSignature as error:
        raise Http404 from error
    except FileNotFoundError:
        messages.error(request, "That file is no longer kept. Choose it again.")
        return redirect(request.path)
    people = list(students(me.course))
    directory = importing.Directory(people)
    sheet = importing.open_sheet(content, column, directory)
    form = MappingForm(request.POST if "apply" in request.POST else None, sheet)
    who, mark = form.places(request.GET)
    context: dict[str, Any] = {"column": column, "form": form, "token": token}
    context |= {"header": sheet.table.header, "who": who, "mark": mark, "most": SHOWN}
    if who is not None and mark is not None and who != mark:
        computed, entered = _computed(me, column, people), entering.standing(column, people)
        now = {
            key: (
                computed[key] if each.value is None else typed.cell_of(each.value, column.possible),
                each,
            )
            for key, each in entered.items()
        }
        found = importing.preview(sheet.table, who, mark, column, directory, now)
        if form.is_valid():
            with refusals_on(form):
                _saved(request, form.save(me, column, found))
                return redirect("teach:gradebook_column", me.course_id, column.key)
        changes = [
            (c.student, now[c.student.id][0], text_of(c.value)) for c in found.changes[:SHOWN]
        ]
        context |= {"found": found, "changes": changes}
    return render(request, "teach/gradebook/preview.html", context)


@staff
def upload(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    column = _column(me, slug)
    if token := request.GET.get("file"):
        return _preview(request, me, column, token)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            content = form.cleaned_data["file"].read(importing.LIMITS.size + 1)
            importing.open_sheet(content, column, importing.Directory([]))
            return redirect(f"{request.path}?file={_signer(me).sign(sheets.keep(content))}")
    context = {
        "frame": "teach/base.html",
        "title": f"Import marks for {column.title}",
        "lead": "You will see what would change before anything is saved.",
        "form": form,
        "verb": "Preview",
        "back": reverse("teach:gradebook_column", args=[me.course_id, column.key]),
    }
    return render(request, "ui/form_page.html", context)


@instructor
def hand_column(request: HttpRequest, me: Enrolment, column_id: int | None = None) -> HttpResponse:
    live = me.course.hand_columns.filter(removed=False)
    column = HandColumn() if column_id is None else get_object_or_404(live, id=column_id)
    if "remove" in request.POST and column.id:
        arranging.remove_column(me, column)
        messages.success(request, f"Removed {column}.")
        return redirect("teach:gradebook", me.course_id)
    title = f"Settings of {column}" if column.id else "Add a column"
    form = HandColumnForm(posted(request), column, me.course)
    if form.is_valid():
        with refusals_on(form):
            arranging.save_column(me, form.filled())
            return redirect("teach:gradebook_column", me.course_id, hand_key(column.id))
    context = {"frame": "teach/base.html", "title": title, "form": form, "column": column}
    context["back"] = reverse("teach:gradebook", args=[me.course_id])
    return render(request, "teach/gradebook/hand_column.html", context)


urlpatterns = [
    path("gradebook/columns/<str:slug>/", grid, name="gradebook_column"),
    path("gradebook/columns/<str:slug>/import/", upload, name="gradebook_import"),
    path("gradebook/by-hand/new/", hand_column, name="gradebook_add"),
    path("gradebook/by-hand/<int:column_id>/", hand_column, name="gradebook_settings"),
]
