"""How large a table may be, and the error that every part of the reader raises."""

from dataclasses import dataclass

MB = 1024**2


class TableError(ValueError):
    """A file that can't be read as a table, or not in one way only."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place  # a line or column; empty when the whole file is meant

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True)
class TableLimits:
    size: int  # of the file, in bytes
    unpacked: int  # of a workbook's parts together
    rows: int
    columns: int
    cells: int

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise TableError(f"the file is larger than the limit of {self.size // MB} MB")

    def check_shape(self, rows: int, columns: int) -> None:
        for count, most, name in (
            (columns, self.columns, "columns"),
            (rows, self.rows, "rows"),
            (rows * columns, self.cells, "cells"),
        ):
            if count > most:
                raise TableError(f"the table has more than the limit of {most:,} {name}")


LISTS = TableLimits(size=20 * MB, unpacked=100 * MB, rows=100_000, columns=2_000, cells=2_000_000)
DATA = TableLimits(
    size=600 * MB, unpacked=1500 * MB, rows=2_000_000, columns=2_000, cells=50_000_000
)
