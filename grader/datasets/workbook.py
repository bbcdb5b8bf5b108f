"""An xlsx workbook's one sheet, as CSV text."""

import csv
import datetime
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from grader.datasets.limits import MB, TableError, TableLimits

_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,300}>""")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def sheet_as_csv(content: bytes, limits: TableLimits) -> str:
    try:
        _check_archive(content, limits)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = (
            book.get_sheet_by_name(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        )
        filled = (sheet for sheet in shown if sheet.height)
        sheet, second = next(filled, None), next(filled, None)
    except _DAMAGE as error:
        raise TableError("this workbook is damaged; open it and save it again") from error
    if sheet is None:
        return ""
    if second is not None:
        raise TableError(
            f'the sheets "{sheet.name}" and "{second.name}" both hold data; '
            "save the one you mean as a file of its own"
        )
    text = io.StringIO()
    csv.writer(text).writerows(map(_spell, row) for row in sheet.to_python(skip_empty_area=False))
    return text.getvalue()


def _check_archive(content: bytes, limits: TableLimits) -> None:
    """Refuse a small file that unpacks into a huge one, or whose cells lie far apart.

    The library lays a sheet out as a full grid, so two distant cells would exhaust the memory.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise TableError("this is a zip archive but no xlsx workbook; save it as xlsx or CSV")
        if sum(part.file_size for part in archive.infolist()) > limits.unpacked:
            raise TableError(
                f"the workbook unpacks to more than the limit of {limits.unpacked // MB} MB; "
                "save it as CSV"
            )
        for part in archive.infolist():
            rows = columns = 0
            with archive.open(part) as stream:
                tail = b""
                while chunk := stream.read(4 * MB):
                    if cells := _FILLED_CELL.findall(tail + chunk):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        columns = max(columns, *map(_column_number, letters))
                        rows = max(rows, *map(int, numbers))
                        limits.check_shape(rows - 1, columns)
                    tail = chunk[-400:]


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters.upper())))


def _spell(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)  # a workbook has no whole-number type, and 123.0 is no student's number
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell
