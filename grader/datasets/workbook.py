"""An xlsx workbook's one sheet, as CSV text."""

import csv
import datetime
import io
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from grader.datasets.archive import check_archive
from grader.datasets.limits import TableError, TableLimits

_DAMAGE = (
    CalamineError,
    ExpatError,
    UnicodeError,
    LookupError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
)


def sheet_as_csv(content: bytes, limits: TableLimits) -> str:
    try:
        check_archive(content, limits)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = (
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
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


def _spell(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)  # a workbook has no whole-number type, and 123.0 is no student's number
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell
