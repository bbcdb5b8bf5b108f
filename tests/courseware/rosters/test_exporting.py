"""Marks, in the form that each system imports. The quiz is out of 4."""

import csv
import io

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.gradebook import export
from courseware.gradebook.models import HandColumn, TypedMark
from courseware.refusal import Refused
from courseware.rosters import exporting
from courseware.rosters.exporting import NEW
from courseware.rosters.systems import SYSTEMS
from tests.courseware import doing
from tests.courseware.rosters.steps import imported, place, sample


def written(world, system, choices=None, **options):
    now, to = timezone.now(), SYSTEMS[system]
    columns = export.table(world.course, now).columns
    choices = choices or {"quiz": exporting.proposed(world.course, to, columns)["quiz"]}
    content = exporting.write(world.course, to, choices, now, **options)
    return content.decode("utf-8-sig").splitlines()


def set_mark(world, student_id, value):
    student = place(world.instructor, student_id=student_id)
    by = world.instructor.user
    TypedMark.objects.create(student=student, assessment=world.quiz, value=value, by=by)


EXPECTED = {
    "canvas": [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1234)",
        "    Points Possible,,,,,4",
        '"O\'Third, Pupil",103,000125,pthird,Section A,EX',
        '"Première, Élève",101,000123,epremiere,Section A,2',
        '"van Second, Learner Two",102,000124,lsecond,Section B,1.33',
    ],
    "moodle": [
        "Email address,First name,Last name,Quiz (out of 4)",
        "pthird@example.edu,Pupil,O'Third,-",
        "epremiere@example.edu,Élève,Première,2",
        "lsecond@example.edu,Learner Two,van Second,1.33",
    ],
    "blackboard": [  # whose column is out of 10, as is the next
        "Last Name,First Name,Username,Student ID,Quiz [Total Pts: 10 Score] |1281892",
        "O'Third,Pupil,pthird,000125,",
        "Première,Élève,epremiere,000123,5",
        "van Second,Learner Two,lsecond,000124,3.33",
    ],
    "brightspace": [
        "OrgDefinedId,Username,Quiz Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
        "#000125,#pthird,,#",
        "#000123,#epremiere,5,#",
        "#000124,#lsecond,3.33,#",
    ],
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_marks_go_back_under_the_systems_own_keys_and_columns(world, system):
    world.quiz.title = "Quiz"
    world.quiz.save()
    imported(world.instructor, sample(system))
    doing.sit(world.quiz, place(world.instructor, student_id="000123"), {1: None, 2: None})
    set_mark(world, "000124", "4/3")
    set_mark(world, "000125", "excused")
    assert written(world, system) == EXPECTED[system]


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_name_becomes_a_formula_and_odd_keys_are_unchanged(world, system):
    world.quiz.title = "=1+1"
    world.quiz.save()
    row = "=SUM(A1),@cmd|x,-007,+Odd.Name,+tag@example.edu"
    imported(world.instructor, f"First name,Last name,Student ID,Username,Email\n{row}\n")
    cells = {cell for line in csv.reader(written(world, system)) for cell in line}
    signed = {cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))}
    keys = {"moodle": {"+tag@example.edu", "-"}, "brightspace": set()}
    assert signed == keys.get(system, {"-007", "+Odd.Name"})


def test_canvas_gets_no_title_that_it_would_drop_misread_or_confuse(world):
    imported(world.instructor, sample("canvas"))
    titles = ("Final Score", "Exam (2026)", "Section", "Twin", "Twin")
    made = [HandColumn.objects.create(course=world.course, title=t, points=1) for t in titles]
    header = written(world, "canvas", {f"hand.{column.id}": NEW for column in made})[0]
    assert header.split(",")[5:] == [
        "Final-Score",
        "Exam [2026]",
        "Section marks",
        "Twin",
        "Twin 2",
    ]


def test_missing_work_is_zero_or_blank_as_asked_and_waiting_work_is_never_zero(world):
    imported(world.instructor, sample("canvas"))
    set_mark(world, "000125", "missing")
    doing.start(world.quiz, place(world.instructor, student_id="000123"))
    for zeros, expected in ((True, ["0", "", ""]), (False, ["", "", ""])):
        lines = written(world, "canvas", zero_for_missing=zeros)[2:]
        assert [line.rpartition(",")[2] for line in lines] == expected


def test_students_without_a_sure_key_are_named_first_and_left_out(world, as_):
    rows = "Learner,One,one@example.edu\nTwin,A,two@example.edu\nSibling,B,two@example.edu\n"
    imported(world.instructor, f"First name,Last name,Email\n{rows}No,Address,\n")
    page = as_(world.assistant).get(reverse("teach:export", args=[world.course.id, "moodle"]))
    assert {str(who): why for who, why in page.context["named"]} == {
        "Twin A": "Has the same Email as another student.",
        "Sibling B": "Has the same Email as another student.",
        "No Address": "Has no Email on the roster.",
        "Test Student": "Is on no roster.",
        "Test Classmate": "Is on no roster.",
    }
    assert written(world, "moodle")[1:] == ["one@example.edu,Learner,One,-"]
    with pytest.raises(Refused, match="Import its roster first"):
        written(world, "blackboard")


def test_a_later_list_does_not_change_the_keys_that_a_system_gave(world):
    imported(world.instructor, sample("blackboard"))
    imported(world.instructor, "Name,Student ID,Username\nÉlève Première,000123,nickname\n")
    assert "Première,Élève,epremiere,000123," in written(world, "blackboard")


def test_the_page_leaves_totals_out_remembers_choices_and_refuses_a_column_twice(world, as_):
    imported(world.instructor, sample("canvas"))
    client, url = as_(world.instructor), reverse("teach:export", args=[world.course.id, "canvas"])
    offered = client.get(url).context["form"].initial
    assert (offered["quiz"], offered["total."], offered["final."]) == ("new", "out", "out")
    twice = client.post(url, offered | {"quiz": "Essay (77)", "lab": "Essay (77)"})
    assert "Two columns would fill Essay (77)" in twice.text
    download = client.post(url, offered | {"quiz": "Essay (77)"})
    assert "Essay (77)" in next(csv.reader(io.StringIO(download.getvalue().decode())))
    assert client.get(url).context["form"].initial["quiz"] == "Essay (77)"
