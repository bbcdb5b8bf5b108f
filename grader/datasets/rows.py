"""Bytes to rows of text: the first layer of the one table reader. It needs no pandas."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from grader.datasets.layout import Layout, find_layout
from grader.datasets.limits import LISTS, TableError, TableLimits
from grader.datasets.text import NotText, decode
from grader.datasets.workbook import sheet_as_csv

__all__ = ["Row", "Source", "Table", "TableError", "open_source", "read_rows"]

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Row:
    line: int  # where it starts in the file, or its row in a workbook
    cells: tuple[str, ...]  # stripped, one for each of the header's


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # a name may be empty or repeated
    rows: tuple[Row, ...]  # without the blank ones
    titles: tuple[str, ...] = ()  # what stood above the header
    header_line: int = 1


@dataclass(frozen=True)
class Source:
    """A file as text, with its header found."""

    text: str
    layout: Layout
    is_workbook: bool

    def rows(self) -> Iterator[Row]:
        header = self.layout.header
        width = len(header.cells)
        body = io.StringIO(self.text[header.end :], newline="")
        reader = csv.reader(
            body, delimiter=self.layout.separator, skipinitialspace=True, strict=True
        )
        line = self.header_line + 1
        try:
            for number, raw in enumerate(reader, header.number + 1):
                cells = tuple(map(str.strip, raw))
                if any(cells[width:]):
                    raise TableError(
                        f"this row has {len(cells)} cells and the header has {width}; "
                        "name every column, and put quotes round a cell that holds the separator",
                        f"line {line}",
                    )
                if any(cells):
                    yield Row(line, cells[:width] + ("",) * (width - len(cells)))
                line = 1 + (number if self.is_workbook else header.lines + reader.line_num)
        except csv.Error as error:
            raise TableError(
                "a quotation mark is misplaced or never closed, or a cell is longer than "
                f"{csv.field_size_limit():,} characters",
                f"line {line}",
            ) from error

    @property
    def header_line(self) -> int:
        return self.layout.header.number if self.is_workbook else self.layout.header.lines


def read_rows(content: bytes, limits: TableLimits = LISTS) -> Table:
    """Read CSV with any usual separator and encoding, or xlsx, whatever the file is called."""
    source = open_source(content, limits)
    names = source.layout.header.cells
    rows: list[Row] = []
    most = min(limits.rows, limits.cells // len(names))
    for row in source.rows():
        rows.append(row)
        if len(rows) > most:
            limits.check_shape(len(rows), len(names))
    used = [i for i, name in enumerate(names) if name or any(row.cells[i] for row in rows)]
    if len(used) < len(names):
        rows = [Row(row.line, tuple(row.cells[i] for i in used)) for row in rows]
    titles = tuple(" ".join(filter(None, title.cells)) for title in source.layout.titles)
    return Table(tuple(names[i] for i in used), tuple(rows), titles, source.header_line)


def open_source(content: bytes, limits: TableLimits) -> Source:
    limits.check_size(len(content))
    if content.startswith(_OLD_OFFICE):
        raise TableError(
            "this is an old xls workbook, or one with a password; save it as plain xlsx or CSV"
        )
    is_workbook = content.startswith(_ZIP)
    text = sheet_as_csv(content, limits) if is_workbook else _decode(content)
    text = unicodedata.normalize("NFC", text)  # or one name, typed on two systems, would be two
    layout = find_layout(text, "," if is_workbook else None)
    limits.check_shape(0, len(layout.header.cells))
    return Source(text, layout, is_workbook)


def _decode(content: bytes) -> str:
    try:
        text = decode(content)
    except NotText, UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise TableError(
            "the file holds bytes that aren't text, such as NUL, and is no xlsx workbook; "
            "save it as CSV or xlsx"
        )
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    # Pasted with its Markdown fence: the opening one passes for a title.
    return text.rstrip().removesuffix("```") if text.startswith("```") else text
