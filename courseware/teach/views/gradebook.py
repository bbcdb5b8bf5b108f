"""The gradebook, and its downloads."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.text import slugify

from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook import export, sheets
from courseware.gradebook.book import Book
from courseware.ui.downloads import made_file
from courseware.ui.paging import page_of_people

WRITERS = {"csv": sheets.as_csv, "xlsx": sheets.as_xlsx}


@staff
def gradebook(request: HttpRequest, me: Enrolment) -> HttpResponse:
    assessments = list(published(me.course).exclude(purpose=Purpose.PRACTICE))
    page = page_of_people(request, students(me.course))
    book = Book(me.course, assessments, list(page), timezone.now())
    marks = [(student, [(a, book.cell(a, student)) for a in assessments]) for student in page]
    rows = [(who, cells, sum(cell.earned or 0 for _, cell in cells)) for who, cells in marks]
    context = {"assessments": assessments, "page": page, "rows": rows}
    return render(request, "teach/gradebook.html", context)


@staff
def download(request: HttpRequest, me: Enrolment, suffix: str) -> FileResponse:
    if suffix not in WRITERS:
        raise Http404
    content = WRITERS[suffix](export.rows(me.course, timezone.now()))
    return made_file(content, f"{slugify(me.course.title) or 'course'}-marks.{suffix}")


urlpatterns = [
    path("gradebook/", gradebook, name="gradebook"),
    path("gradebook.<slug:suffix>", download, name="gradebook_file"),
]
