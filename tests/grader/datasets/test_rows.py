import codecs
import csv
import io
import unicodedata
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.datasets.archive import check_archive
from grader.datasets.limits import LISTS
from grader.datasets.rows import TableError, read_rows

ROSTER = [
    ("First name", "Last name", "ID number", "Email address"),
    ("Zoë", "Müller", "000123", "first@example.edu"),
    ("José", "Example, Jr", "000124", "second@example.edu"),
    ("Student", 'The "Third"', "", "third@example.edu"),
]


def as_csv(rows=ROSTER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets, cells=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for name in cells:
        book.active[name] = "x"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def cells(content):
    table = read_rows(content)
    return [table.header, *(row.cells for row in table.rows)]


SAVED = {
    "plain": as_csv().encode(),
    "semicolons": as_csv(delimiter=";").encode("cp1252"),
    "utf-16 tabs": as_csv(delimiter="\t").encode("utf-16"),
    "pipes": as_csv(delimiter="|", lineterminator="\n").encode(),
    "old mac": as_csv(lineterminator="\r").encode(),
    "bom and quotes": codecs.BOM_UTF8 + as_csv(quoting=csv.QUOTE_ALL).encode(),
    "declared": ("sep=;\r\n" + as_csv(delimiter=";")).encode(),
    "titles": ("Class list\nAutumn, group 2\n\n" + as_csv()).encode(),
    "padded titles": as_csv(
        [("Class list", "", "", ""), ("Year", "2027", "", ""), *ROSTER]
    ).encode(),
    "blank rows": as_csv([(), ROSTER[0], ("",) * 4, ROSTER[1], (" ",), *ROSTER[2:], ()]).encode(),
    "empty columns": as_csv([("", *row, "", "") for row in ROSTER]).encode(),
    "trailing separators": as_csv([ROSTER[0], *((*row, "") for row in ROSTER[1:])]).encode(),
    "spaces": as_csv([[f" {cell} " for cell in row] for row in ROSTER]).encode(),
    "decomposed accents": unicodedata.normalize("NFD", as_csv()).encode(),
    "fenced": f"```csv\n{as_csv()}```\n".encode(),
    "xlsx": as_xlsx(ROSTER),
    "xlsx with a title": as_xlsx([("Class list",), (), *((None, *row) for row in ROSTER)]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    assert cells(SAVED[form]) == ROSTER


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;2,5\n3,5;4,5\n", [("a", "b"), ("1,5", "2,5"), ("3,5", "4,5")]),
        ("Name, first;Mark\nB, A;1\n", [("Name, first", "Mark"), ("B, A", "1")]),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", [("id", "tags"), ("1", "a;b;c"), ("2", "d;e;f")]),
        ("price\n1,5\n2,5\n3\n", [("price",), ("1,5",), ("2,5",), ("3",)]),
        ("note\na\nb, c\nd\n", [("note",), ("a",), ("b, c",), ("d",)]),
        ("Report, 2027\n\nx,y\n1,2\n", [("x", "y"), ("1", "2")]),
        ("name,mark\n\nA,EX\n\nB,EX\n", [("name", "mark"), ("A", "EX"), ("B", "EX")]),
        (",y\n0,5\n1,6\n", [("", "y"), ("0", "5"), ("1", "6")]),
        ("a,,c\nx,y,z\n", [("a", "", "c"), ("x", "y", "z")]),
        ("a,b,c\n1\n2,3\n", [("a", "b", "c"), ("1", "", ""), ("2", "3", "")]),
        ("a,b\n", [("a", "b")]),
    ],
)
def test_separator_and_header_are_found_where_they_could_be_mistaken(text, expected):
    assert cells(text.encode()) == expected


def test_rows_know_their_line_and_titles_are_kept():
    table = read_rows(b'Marks\n\na,b\n"x\ny",1\n\nz,2\n')
    assert (table.titles, table.header_line) == (("Marks",), 3)
    assert [row.line for row in table.rows] == [4, 7]


def test_a_workbook_gives_its_own_row_numbers_and_whole_numbers():
    table = read_rows(as_xlsx([(), ("id", "note"), (123, "x\ny"), (), (1.33, "z")]))
    assert [(row.line, row.cells[0]) for row in table.rows] == [(3, "123"), (5, "1.33")]


def test_an_accent_far_down_the_file_is_read():
    content = ("name,town\n" + "student,somewhere\n" * 15_000 + "Zoë,Málaga\n").encode()
    assert read_rows(content).rows[-1].cells == ("Zoë", "Málaga")


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def with_sheet(rows, shared="<si><t>x</t></si>"):
    with zipfile.ZipFile(io.BytesIO(as_xlsx())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped({**parts, "xl/sharedStrings.xml": f"<sst>{shared}</sst>"})


def test_a_distant_cell_that_is_only_formatted_does_not_count():
    rows = '<row><c t="s"><v>0</v></c></row><row r="9000"><c r="ZZ9000" s="0"/></row>'
    assert cells(with_sheet(rows)) == [("x",)]


@pytest.mark.parametrize(
    "row",
    [
        '<row r="9000"><c note="/" r = \'zz9000\'><v>1</v></c></row>',
        '<row r="9000">' + "<c/>" * 700 + "<c><v>1</v></c></row>",
    ],
    ids=["named", "counted"],
)
def test_a_distant_cell_is_refused_before_the_grid_is_made(row):
    with pytest.raises(TableError, match="limit of 2,000,000 cells"):
        check_archive(with_sheet(row), LISTS)


def test_a_long_string_named_by_many_cells_is_refused():
    content = with_sheet('<row><c t="s"><v>0</v></c></row>' * 500, f"<si><t>{'x' * 9000}</t></si>")
    with pytest.raises(TableError, match="unpacks to more"):
        read_rows(content, replace(LISTS, unpacked=100_000))


REFUSED = {
    "holds no table": b" \n\n",
    "aren't text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "line 3: this row has 3 cells and the header has 2": b"a,b\n1,2\n3,4,5\n6,7\n",
    "line 2: this row has 3 cells": b"a,b\nr1,1,2\nr2,3,4\n",
    "line 3: a quotation mark": b'a,b\n1,2\n"3,4\n5,6\n',
    "line 2: .* longer than 131,072": b"a,b\n1," + b"x" * 140_000,
    "old xls": b"\xd0\xcf\x11\xe0" + bytes(100),
    "no xlsx workbook": zipped({"content.xml": ""}),
    "damaged": SAVED["xlsx"][:-100],
    "both hold data": as_xlsx(ROSTER, ROSTER),
    "limit of 2,000,000 cells": as_xlsx(cells=("A1", "ZZ9000")),
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unreadable_file_gets_its_cause(message):
    with pytest.raises(TableError, match=message):
        read_rows(REFUSED[message])


@pytest.mark.parametrize("form", ["plain", "xlsx"])
@pytest.mark.parametrize(("limit", "most"), [("rows", 3), ("columns", 4), ("cells", 12)])
def test_a_table_is_read_at_each_limit_and_refused_past_it(form, limit, most):
    assert len(read_rows(SAVED[form], replace(LISTS, **{limit: most})).rows) == 3
    with pytest.raises(TableError, match=f"limit of {most - 1} {limit}"):
        read_rows(SAVED[form], replace(LISTS, **{limit: most - 1}))


@pytest.mark.parametrize(("limit", "message"), [("size", "larger"), ("unpacked", "unpacks")])
def test_a_file_too_large_is_refused(limit, message):
    with pytest.raises(TableError, match=message):
        read_rows(SAVED["xlsx"], replace(LISTS, **{limit: 1000}))


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.text('ab1,;\t"\n\r .', max_size=40))
def test_any_text_gives_even_rows_or_a_table_error(text):
    try:
        table = read_rows(text.encode())
    except TableError:
        return
    assert all(len(row.cells) == len(table.header) and any(row.cells) for row in table.rows)
