"""Roster files, as their systems export them and as people save them."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

from courseware.gradebook.sheets import as_xlsx
from courseware.refusal import Refused
from courseware.rosters import reading
from tests.courseware.rosters.steps import SAMPLES, sample

NAMED = [
    ("Élève", "Première", "000123"),
    ("Learner Two", "van Second", "000124"),
    ("Pupil", "O'Third", "000125"),
]
SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace", "typed"]


def read(content):
    table = reading.table_of(content if isinstance(content, bytes) else content.encode())
    return reading.read(table, reading.guess(table))


def named(roster):
    return [(one.first_name, one.last_name, one.student_id) for one in roster.people.values()]


def resaved(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: resaved(rows, ",", "utf-8-sig"),
        lambda rows: resaved(rows, ";", "cp1252"),
        lambda rows: resaved(rows, "\t", "utf-16"),
        lambda rows: resaved(
            [["Class list"], [], *rows[:2], [], *rows[2:], [""] * 3], ",", "utf-8"
        ),
        lambda rows: resaved([[f" {name.upper()} " for name in rows[0]], *rows[1:]], ",", "utf-8"),
        lambda rows: resaved([*rows, rows[0], ["Total"]], ",", "utf-8").replace(
            b"'", "\u2019".encode()
        ),
        as_xlsx,
    ],
)
def test_every_export_gives_the_same_people_however_it_was_saved(system, save):
    roster = read(save(list(csv.reader(io.StringIO(sample(system).decode())))))
    assert named(roster) == NAMED
    assert roster.system == system.replace("typed", "table")


def test_canvas_keeps_its_own_keys_and_leaves_its_test_student_out():
    roster = read(sample("canvas"))
    first = roster.people[4]
    assert (first.canvas_id, first.username, first.section) == ("101", "epremiere", "Section A")
    assert [note.where for note in roster.skipped] == ["Canvas's test student"]


def test_canvas_test_student_is_known_by_its_login_in_any_language():
    roster = read(
        sample("canvas").decode().replace('Student, Test",999,,', f'Essai",9,,{"a1" * 20}')
    )
    assert named(roster) == NAMED


@pytest.mark.parametrize(
    "header",
    [
        "Prénom;Nom;Numéro d’identification;Adresse de courriel",
        "Vorname;Name;Matrikelnummer;E-Mail-Adresse",
        "Nombre;Apellido(s);Número de ID;Dirección de correo",
        "Nome;Cognome;Matricola;Indirizzo email",
        "Имя;Фамилия;Индивидуальный номер;Адрес электронной почты",
        "名;姓;学号;电子邮件地址",
        "firstname;surname;idnumber;Where to write",
    ],
)
def test_translated_headings_are_understood(header):
    [one] = read(f"{header}\nGiven;Family;007;one@example.edu\n").people.values()
    assert (one.first_name, one.last_name, one.identifiers) == (
        "Given",
        "Family",
        "007 · one@example.edu",
    )


def test_a_bare_list_of_addresses_keeps_its_first_line():
    roster = read("one@example.edu\ntwo@example.edu\n")
    assert [one.email for one in roster.people.values()] == ["one@example.edu", "two@example.edu"]


def test_each_row_that_is_left_out_has_its_line_and_reason():
    roster = read(
        "Name,Student ID,Email,Role\n"
        "Learner One,1,family@example.edu,Student\n"
        "Learner One,1,,Student\n"
        "Someone Else,1,,Student\n"
        "Sibling One,2,family@example.edu,Student\n"
        "The Lecturer,3,,Teacher\n"
        "Sly Learner,=1+1,,Student\n"
        "No Address,4,none given,Student\n"
        f"{'x' * 151},5,,Student\n"
    )
    assert list(roster.people) == [2, 5, 8]
    assert [(note.place, note.reason) for note in roster.skipped + roster.warnings] == [
        (3, "it repeats Learner One from line 2"),
        (4, "Someone Else has the same Student ID as line 2"),
        (6, "The Lecturer has the role Teacher, and a roster adds only students"),
        (7, "Student ID looks like a spreadsheet formula"),
        (9, "Last name is longer than 150 characters"),
        (8, "none given is no email address, so it was left out"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name,Student ID\nLearner One,1.23457E+11\n", "Line 2: a spreadsheet has shortened"),
        ("Colour,Size\nred,4\n", "The headings are: Colour, Size"),
        ("Name,Email\n", "holds nobody"),
        ("", "can't be read"),
        (b"Name\nLearner\x00One\n", "can't be read"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)


def heldout(tmp_path, *arguments):
    command = [sys.executable, "-m", "courseware", *map(str, arguments)]
    environment = os.environ | {"HELDOUT_DATA": str(tmp_path / "data")}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_command_shows_people_without_making_a_data_folder(tmp_path):
    done = heldout(tmp_path, "roster", SAMPLES / "canvas.csv", "--json", "--column", "student_id=4")
    report = json.loads(done.stdout)
    assert report["people"][0] == {
        "first_name": "Élève",
        "last_name": "Première",
        "email": "",
        "username": "",
        "student_id": "epremiere",
    }
    assert report["skipped"] == [
        {"where": "Canvas's test student", "reason": "it is not a real student"}
    ]
    assert list(tmp_path.iterdir()) == []


def test_the_command_exits_with_1_and_the_cause(tmp_path):
    done = heldout(tmp_path, "roster", SAMPLES / "typed.csv", "--column", "email=Post")
    assert (done.returncode, done.stdout) == (1, "")
    assert "There is no column Post" in done.stderr
