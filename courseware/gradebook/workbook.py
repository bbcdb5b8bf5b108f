"""A table as an xlsx workbook of one sheet, which holds only text and numbers.

The XML is written here because openpyxl takes longer over a class's cells than reckoning them does,
and brings NumPy into the web process.
"""

import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from html import escape
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f"{_OFFICE}/spreadsheetml/2006/main"
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SHEET = "xl/worksheets/sheet1.xml"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # a spreadsheet reads _x0041_ as A


def _link(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_LINKS}/{kind}" Target="{target}"/></Relationships>'
    )


def _part(name: str, kind: str) -> str:
    content = f"{_TYPE}-officedocument.spreadsheetml.{kind}+xml"
    return f'<Override PartName="/{name}" ContentType="{content}"/>'


_FRAME = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f"{_part('xl/workbook.xml', 'sheet.main')}{_part(_SHEET, 'worksheet')}</Types>"
    ),
    "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _link("worksheet", _SHEET.removeprefix("xl/")),
    "xl/workbook.xml": (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
        '<sheets><sheet name="Marks" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
}


@cache
def _letters(place: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(place, 26)
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]


def _text(text: str) -> str:
    plain = _LIKE_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub("", text))
    return f'<is><t xml:space="preserve">{escape(plain, quote=False)}</t></is>'


def _row(number: str, values: Sequence[object]) -> str:
    cells = []
    for place, value in enumerate(values):
        if isinstance(value, (Decimal, int, float)):
            cells.append(f'<c r="{_letters(place)}{number}"><v>{value!s}</v></c>')
        elif value:
            cells.append(f'<c r="{_letters(place)}{number}" t="inlineStr">{_text(str(value))}</c>')
    return f'<row r="{number}">{"".join(cells)}</row>'


def write(rows: Iterable[Sequence[object]]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name, content in _FRAME.items():
            book.writestr(name, _DECLARATION + content)
        with io.TextIOWrapper(book.open(_SHEET, "w"), "utf-8") as sheet:
            sheet.write(f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetData>')
            sheet.writelines(_row(str(number), row) for number, row in enumerate(rows, 1))
            sheet.write("</sheetData></worksheet>")
    return out.getvalue()
