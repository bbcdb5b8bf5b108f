"""Measuring an xlsx file before it is loaded.

The library lays a sheet out as a full grid and copies a shared string into every cell that names
it. So a file of a few kilobytes, with two distant cells or one long string named often, could
exhaust the memory. The XML is therefore walked once first, keeping only counts.
"""

import io
import re
import zipfile
from functools import lru_cache
from xml.parsers import expat

from grader.datasets.limits import MB, TableError, TableLimits

_REFERENCE = re.compile(r"([A-Za-z]{1,7})?([0-9]{1,10})")
_TEXT_ALLOWANCE = 4  # times the unpacked limit, as every string is taken to be the longest


def check_archive(content: bytes, limits: TableLimits) -> None:
    tally = _Tally(limits)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise TableError("this is a zip archive but no xlsx workbook; save it as xlsx or CSV")
        if sum(part.file_size for part in archive.infolist()) > limits.unpacked:
            raise _too_large(limits)
        for part in archive.infolist():
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            if b"sheetData" in xml or part.filename.lower().endswith("sharedstrings.xml"):
                tally.walk(xml)
    if tally.shared_cells * tally.longest_shared > _TEXT_ALLOWANCE * limits.unpacked:
        raise _too_large(limits)


def _too_large(limits: TableLimits) -> TableError:
    return TableError(
        f"the workbook unpacks to more than the limit of {limits.unpacked // MB} MB; save it as CSV"
    )


class _Tally:
    def __init__(self, limits: TableLimits) -> None:
        self.limits = limits
        self.shared_cells = self.longest_shared = 0

    def walk(self, xml: bytes) -> None:
        self._row = self._column = self._rows = self._columns = 0
        self._string_start: int | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.StartDoctypeDeclHandler = _refuse_doctype
        self._parser.Parse(xml, True)
        self._end_string(len(xml))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name == "c":
            self._column += 1
            self._move_to(attributes.get("r"))
            self.shared_cells += attributes.get("t") == "s"
        elif name in ("v", "is", "f"):  # a cell with none of these is only formatted
            if self._row > self._rows or self._column > self._columns:
                self._rows = max(self._rows, self._row)
                self._columns = max(self._columns, self._column)
                self.limits.check_shape(self._rows - 1, self._columns)
        elif name == "row":
            self._row, self._column = self._row + 1, 0
            self._move_to(attributes.get("r"))
        elif name == "si":
            self._end_string(self._parser.CurrentByteIndex)
            self._string_start = self._parser.CurrentByteIndex

    def _move_to(self, reference: str | None) -> None:
        if reference is None:
            return
        if not (found := _REFERENCE.fullmatch(reference)):
            raise expat.ExpatError("not a cell's reference")
        self._row = int(found[2])
        if found[1]:
            self._column = _column_number(found[1])

    def _end_string(self, end: int) -> None:
        if self._string_start is not None:
            self.longest_shared = max(self.longest_shared, end - self._string_start)


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    return sum((ord(sign) - 64) * 26**place for place, sign in enumerate(letters.upper()[::-1]))


def _refuse_doctype(*declaration: object) -> None:
    raise expat.ExpatError("a workbook's parts have no document type")
