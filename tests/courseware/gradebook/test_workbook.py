"""The workbook that we write, as two independent readers see it."""

import io
from collections import UserString
from decimal import Decimal

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from courseware.gradebook.sheets import as_xlsx


def by_openpyxl(content):
    return [list(row) for row in load_workbook(io.BytesIO(content))["Marks"].values]


def by_calamine(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = book.get_sheet_by_name("Marks", load_merged_cells=False)
    return [[None if value == "" else value for value in row] for row in sheet.to_python()]


@pytest.mark.parametrize("read", [by_openpyxl, by_calamine])
def test_text_stays_text_and_marks_stay_numbers(read):
    texts = ["=1+1", "<r><t>&</t></r>", "R&amp;D", " 007 ", "two\nlines", "Émile 张 🙂"]
    others = [UserString("-12"), Decimal("1.33"), None, Decimal(0), "", Decimal("-2.5")]
    assert read(as_xlsx([texts, others])) == [texts, ["-12", 1.33, None, 0, None, -2.5]]


@pytest.mark.parametrize("read", [by_openpyxl, by_calamine])
def test_characters_that_xml_forbids_are_left_out(read):
    assert read(as_xlsx([["a\0b\x0bc\x1fd\uffff"]])) == [["abcd"]]


def test_text_that_looks_like_an_escape_is_not_decoded():
    assert by_calamine(as_xlsx([["a_x0041_b"]])) == [["a_x0041_b"]]
