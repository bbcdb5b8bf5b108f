import re
from fractions import Fraction

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from courseware.accounts.models import User
from courseware.gradebook import importing, sheets
from courseware.gradebook.models import TypedMark
from tests.courseware import doing


@pytest.fixture
def importer(world, desk, as_):
    User.objects.filter(username="student").update(student_id="00123", email="s@example.org")
    User.objects.filter(username="classmate").update(student_id="00456")

    class Importer:
        client, key = as_(world.assistant), desk.add()

        def preview(self, content):
            url = reverse("teach:gradebook_import", args=[world.course.id, self.key])
            file = SimpleUploadedFile("marks.csv", content)
            response = self.client.post(url, {"file": file}, follow=True)
            self.url = response.redirect_chain[-1][0] if response.redirect_chain else None
            self.page = response.text
            return self.page

        def apply(self, **more):
            [fingerprint] = re.findall(r'name="fingerprint" value="(\w+)"', self.page)
            return self.client.post(self.url, {"apply": 1, "fingerprint": fingerprint} | more).text

        @property
        def marks(self):
            people = (world.student, world.classmate)
            return [desk.account(who).cells[self.key].mark for who in people]

    return Importer()


@pytest.mark.parametrize(
    "content",
    [
        b"Student,mark\nstudent,7.5\nclassmate,0\n",
        "\ufeffOral, June\r\n\r\nNr;ID;Oral\r\n1;123;7,5\r\n;;\r\n2;456;0\r\n".encode(),
        "Name\tRoom\tScore\nStudent, Test\t4\t75%\nTEST CLASSMATE\t4\t0\n".encode("utf-16"),
        b"S@example.org,7.5\nclassmate,0\n",
        sheets.as_xlsx([["ID", "Note"], [123, 7.5], [456, 0]]),
    ],
    ids=["plain", "title and semicolons", "names in UTF-16", "no header", "xlsx called csv"],
)
def test_a_file_as_people_save_it_gives_the_same_marks(importer, content):
    importer.preview(content)
    assert importer.marks == [None, None]
    importer.apply()
    assert importer.marks == [Fraction(15, 2), 0]


def test_rows_that_fit_nobody_are_named_and_left_out_only_by_consent(importer):
    page = importer.preview(b"username,mark\nstudent,7\noutsider,9\nclassmate,\n")
    assert "Line 3: “outsider” is no student of this course." in page
    importer.apply()
    assert importer.marks == [None, None]
    importer.apply(skip_unmatched="on")
    assert importer.marks == [7, None]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("classmate;1,250", "Line 3, Test Classmate: 1,250 could be a decimal or 1250"),
        ("classmate;11", "Line 3, Test Classmate: 11 is not between 0 and 10"),
        ("00123;8", "Line 3: Test Student has another mark on line 2"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_applied(importer, row, cause):
    assert cause in importer.preview(f"username;mark\nstudent;7\n{row}\n".encode())
    importer.apply(skip_unmatched="on")
    assert importer.marks == [None, None]


def test_a_name_that_two_students_share_is_never_guessed(importer):
    User.objects.filter(username="classmate").update(last_name="Student")
    assert "fits 2 students" in importer.preview(b"who,mark\nTest Student,7\nclassmate,1\n")


def test_between_two_columns_of_marks_the_user_chooses(importer):
    assert "Choose the column" in importer.preview(b"username,June,July\nstudent,7,8\n")
    importer.url += "&who=0&mark=2"
    importer.page = importer.client.get(importer.url).text
    importer.apply()
    assert importer.marks == [8, None]


def test_a_mark_typed_after_the_preview_is_not_overwritten(importer, world, desk):
    importer.preview(b"username,mark\nstudent,7\nclassmate,1\n")
    desk.type(importer.key, world.student, "4")
    assert "changed meanwhile" in importer.apply()
    assert importer.marks == [4, None]


def test_reading_our_own_download_back_overrides_nothing(importer, world):
    attempt = doing.sit(world.quiz, world.student, {})
    type(attempt).objects.update(share=Fraction(1, 3))
    url = reverse("teach:gradebook_file", args=[world.course.id, "csv"])
    importer.key = "quiz"
    importer.preview(b"".join(importer.client.get(url).streaming_content))
    importer.apply(reason="Read back")
    assert importer.marks == [Fraction(4, 3), None]
    assert not TypedMark.objects.exists()


def test_a_file_over_the_limit_or_no_table_is_refused_with_its_cause(importer):
    assert "limit of 5 MB" in importer.preview(b"a" * (importing.LIMITS.size + 1))
    assert "old xls workbook" in importer.preview(b"\xd0\xcf\x11\xe0 and so on")


def test_an_upload_is_open_to_its_uploader_alone(importer, world, as_):
    importer.preview(b"username,mark\nstudent,7\n")
    assert as_(world.instructor).get(importer.url).status_code == 404
