import csv
import io
from datetime import timedelta
from fractions import Fraction

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook

from courseware.assessments.listing import published
from courseware.gradebook import export
from courseware.gradebook.book import Book
from tests.courseware import cast, doing


def test_the_table_has_every_column_and_the_total(world):
    doing.sit(world.quiz, world.student, {1: None, 3: None})
    table = export.table(world.course, timezone.now())
    row = next(row for row in table.rows if row.student == world.student)
    found = {c.title: (c.possible, x.mark) for c, x in zip(table.columns, row.cells, strict=True)}
    assert found == {
        "Sums quiz": (4, 3),
        "Line lab": (10, None),
        "Sums exam": (10, None),
        "Total": (24, 3),
        "Final mark": (24, None),
    }


def downloaded(world, as_, suffix):
    url = reverse("teach:gradebook_file", args=[world.course.id, suffix])
    return b"".join(as_(world.instructor).get(url).streaming_content)


def test_a_download_tells_zero_missing_waiting_excused_and_not_yet_apart(world, desk, as_):
    doing.sit(world.quiz, world.student, {})
    doing.sit(world.exam, world.student, {4: "It shows what is easy."})
    desk.type("lab", world.student, "ex")
    desk.type(desk.add(), world.student, "m")
    desk.add("Poster", 5)
    rows = csv.DictReader(downloaded(world, as_, "csv").decode("utf-8-sig").splitlines())
    row = next(row for row in rows if row["Username"] == "student")
    assert {title: text for title, text in row.items() if "out of" in title} == {
        "Sums quiz (out of 4)": "0",
        "Line lab (out of 10)": "excused",
        "Sums exam (out of 10)": "waiting",
        "Oral (out of 10)": "missing",
        "Poster (out of 5)": "",
        "Total (out of 39)": "waiting",
        "Final mark (out of 39)": "waiting",
    }


def test_xlsx_holds_real_numbers_and_no_title_becomes_a_formula(world, desk, as_):
    desk.type(desk.add("=1+1"), world.student, "1,33")
    header, *rows = load_workbook(io.BytesIO(downloaded(world, as_, "xlsx"))).active.rows
    place = [cell.value for cell in header].index("=1+1 (out of 10)")
    assert header[place].data_type == "s"
    assert [row[place].value for row in rows] == [None, 1.33]
    assert b"'=1+1" in downloaded(world, as_, "csv")


def test_a_lean_book_gives_the_same_cells_late_ones_too(world, time_machine):
    now = timezone.now()
    late = {"closes": now + timedelta(hours=1), "late": [{"days": 2, "penalty": "0.25"}]}
    doing.set_rules(world, world.quiz, **late)
    doing.sit(world.quiz, world.classmate, {1: None})
    doing.start(world.exam, world.classmate)
    time_machine.move_to(now + timedelta(days=1))
    doing.sit(world.quiz, world.student, {1: None, 3: None})
    doing.start(world.exam, world.student)
    work, people = list(published(world.course)), [world.student, world.classmate]
    lean, whole = (Book(world.course, work, people, timezone.now(), lean=x) for x in (True, False))
    found = {(a.slug, s): lean.cell(a, s) for a in work for s in people}
    assert found == {(a.slug, s): whole.cell(a, s) for a in work for s in people}
    assert [found["quiz", s].mark for s in people] == [Fraction(9, 4), 1]


def test_the_number_of_queries_does_not_grow_with_the_class(world, desk, as_):
    client, key = as_(world.instructor), desk.add()
    pages = [("gradebook",), ("gradebook_finals",), ("gradebook_column", "quiz")]
    pages += [("gradebook_file", "csv")]

    def counts():
        for name, *args in pages:
            with CaptureQueriesContext(connection) as queries:
                response = client.get(reverse(f"teach:{name}", args=[world.course.id, *args]))
            assert response.status_code == 200
            yield sum("heartbeat" not in query["sql"] for query in queries)

    before = list(counts())
    for number in range(6):
        student = cast.enrol(world.course, f"student{number}")
        doing.sit(world.quiz, student, {})
        desk.type(key, student, "3")
        desk.type("quiz", student, "3")
    assert list(counts()) == before
