"""A table as a file for a spreadsheet. No text in it ever becomes a formula."""

import csv
import io
from collections import UserString
from collections.abc import Iterable, Sequence
from decimal import Decimal

from courseware.gradebook import workbook

# A UserString is a key that is known to be harmless, and is written as it is.
Value = str | UserString | Decimal | None
Rows = Iterable[Sequence[Value]]


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    safe = ([_defused(each) if isinstance(each, str) else each for each in row] for row in rows)
    csv.writer(text).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def as_xlsx(rows: Rows) -> bytes:
    """Marks are real numbers here, so they survive a spreadsheet that uses a decimal comma."""
    return workbook.write(rows)
