"""Finding a text table's separator and header.

The first records are parsed with each usual separator. Under each, the header is the first record
that is about as wide and as full as those below it; what stands above is titles. The separator
that splits the most records evenly from its header on wins. A tie goes against the comma, which
also turns up inside numbers and names.
"""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from grader.datasets.limits import TableError

SEPARATORS = "\t;|,"
NO_SEPARATOR = "\x1f"  # for a table of one column
MAX_TITLE_ROWS = 20
_SAMPLE_RECORDS = 200
_SAMPLE_CHARACTERS = 1_000_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)  # Excel's own hint
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Record:
    cells: tuple[str, ...]
    number: int  # counting blank records too, from 1
    lines: int  # read so far
    end: int  # characters read so far

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        return max(index for index, cell in enumerate(self.cells, 1) if cell)

    @property
    def has_number(self) -> bool:
        return any(len(cell) < 40 and _NUMBER.fullmatch(cell) for cell in self.cells)


@dataclass(frozen=True)
class Layout:
    separator: str
    titles: tuple[Record, ...]
    header: Record
    sample: tuple[Record, ...]  # the first records below the header


def find_layout(text: str, separator: str | None = None) -> Layout:
    head = text[:_SAMPLE_CHARACTERS]
    if declared := _DECLARED.match(head):
        return _lay_out(_records(head, declared[1], skip=1), declared[1])
    if separator:
        return _lay_out(_records(head, separator), separator)
    layouts = [_lay_out(found, mark) for mark in SEPARATORS if (found := _records(head, mark))]
    if plausible := [layout for layout in layouts if _splits(layout)]:
        return max(plausible, key=_evenness)
    return _lay_out(_records(head, NO_SEPARATOR), NO_SEPARATOR)


def _records(head: str, separator: str, skip: int = 0) -> list[Record]:
    stream = io.StringIO(head, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
    with suppress(csv.Error):  # a cell too long: reported with its line when the rows are read
        for number, raw in enumerate(reader, 1):
            cells = tuple(map(str.strip, raw))
            if number > skip and any(cells):
                records.append(Record(cells, number, reader.line_num, stream.tell()))
            if len(records) == _SAMPLE_RECORDS:
                break
    return records


def _lay_out(records: list[Record], separator: str) -> Layout:
    if not records:
        raise TableError("the file holds no table")
    at = _header_index(records)
    return Layout(separator, tuple(records[:at]), records[at], tuple(records[at + 1 :]))


def _header_index(records: list[Record]) -> int:
    extents = Counter(record.extent for record in records if record.filled > 1)
    if not extents:
        return 0
    width = max(extents, key=lambda extent: (extents[extent], extent))
    fullest = max(record.filled for record in records if record.extent == width)
    top = records[: MAX_TITLE_ROWS + 1]
    wide = (i for i, row in enumerate(top) if len(row.cells) >= width and row.filled > fullest / 2)
    at = next(wide, 0)
    first = records[at]
    if at and first.has_number and _adjoins_names(records[at - 1], first):
        return at - 1  # a header that is too short, which the rows will then be refused for
    if width == 2 and at and _adjoins_index_header(records[at - 1], first):
        return at - 1
    return next((i for i in range(at + 1, len(top)) if _displaces(records, i, at, fullest)), at)


def _adjoins_names(above: Record, row: Record) -> bool:
    return above.number + 1 == row.number and above.filled > 1 and not above.has_number


def _adjoins_index_header(above: Record, row: Record) -> bool:
    """Whether `above` is the header that pandas and R write for one column and its row names."""
    return above.number + 1 == row.number and above.extent == 2 and not above.cells[0]


def _displaces(records: list[Record], index: int, first: int, fullest: int) -> bool:
    """Whether a full row of names after a blank row shows that all before it was a title."""
    row, before = records[index], records[first:index]
    if row.number == before[-1].number + 1 or row.has_number or row.filled < fullest:
        return False
    if all(title.filled < row.filled for title in before):
        return len(before) > 1 or _numbers_follow(records, index) or before[0].has_number
    return len(before) == 1 and _numbers_follow(records, index)


def _numbers_follow(records: list[Record], index: int) -> bool:
    below = records[index + 1 :]
    return bool(below) and all(row.has_number for row in below)


def _splits(layout: Layout) -> bool:
    """Whether this is a table of several columns, and not one column with commas in its cells."""
    if len(layout.header.cells) < 2:
        return False
    if not layout.titles:
        return True
    only_numbers = all(_NUMBER.fullmatch(cell[:40]) for cell in layout.header.cells if cell)
    unsplit = sum(len(row.cells) == 1 for row in layout.sample)
    return len(layout.sample) > 2 * unsplit and not only_numbers


def _evenness(layout: Layout) -> tuple[int, int]:
    widths = [len(row.cells) for row in (layout.header, *layout.sample)]
    return len(widths) - widths.count(1), widths.count(widths[0])
