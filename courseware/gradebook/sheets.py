"""A table as a file for a spreadsheet. No text in it ever becomes a formula."""

import csv
import io
import re
from collections import UserString
from collections.abc import Iterable, Sequence
from decimal import Decimal

# A UserString is a key that is known to be harmless, and is written as it is.
Value = str | UserString | Decimal | None
Rows = Iterable[Sequence[Value]]
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    safe = ([_defused(each) if isinstance(each, str) else each for each in row] for row in rows)
    csv.writer(text).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def as_xlsx(rows: Rows) -> bytes:
    """Marks are real numbers here, so they survive a spreadsheet that uses a decimal comma."""
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Marks")
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                if isinstance(value, Decimal | int | float):
                    sheet.write_number(down, across, float(value))
                elif value and (text := NOT_IN_XML.sub("", str(value))):
                    sheet.write_string(down, across, text)
    return out.getvalue()
