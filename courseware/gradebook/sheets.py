"""A table as a file for a spreadsheet. No text in it ever becomes a formula."""

import csv
import io
from collections import UserString
from collections.abc import Iterable, Sequence
from decimal import Decimal

# A UserString is a key that is known to be harmless, and is written as it is.
Value = str | UserString | Decimal | None
Rows = Iterable[Sequence[Value]]


def _defused(value: Value) -> Value:
    starts_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if starts_formula else value


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_defused(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def as_xlsx(rows: Rows) -> bytes:
    """Marks are real numbers here, so they survive a spreadsheet that uses a decimal comma."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Marks")

    def cell(value: Value) -> object:
        if not isinstance(value, str | UserString):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type = "s"
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
