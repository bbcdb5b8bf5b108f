"""Reading a column of marks from a file, and saying what it would change."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from hashlib import sha256

from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.gradebook import reading
from courseware.gradebook.cells import Cell
from courseware.gradebook.columns import Column
from courseware.gradebook.entering import Change
from courseware.gradebook.typed import Typed, Value
from courseware.refusal import Refused
from grader.datasets.limits import MB, TableLimits
from grader.datasets.rows import Row, Table, TableError, read_rows

LIMITS = TableLimits(size=5 * MB, unpacked=50 * MB, rows=20_000, columns=500, cells=500_000)
NO_MARK = frozenset({"", "-", "–", "—", "waiting", "under way"})  # as exports write it
WHO = ("username", "student id", "email")
MARK = ("mark", "marks", "points", "score", "grade")
_FIGURES = re.compile(r"[-−]?[\d.,/% ]+")


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace(",", " ").split())


class Directory:
    """Finds students by username, email, student ID or full name."""

    def __init__(self, students: Sequence[Enrolment]) -> None:
        self._exact: dict[str, set[Enrolment]] = defaultdict(set)
        self._unpadded: dict[str, set[Enrolment]] = defaultdict(set)
        for student in students:
            user = student.user
            names = [user.username, user.email, user.student_id]
            if user.first_name and user.last_name:
                names += [user.get_full_name(), f"{user.last_name} {user.first_name}"]
            for name in filter(None, map(_folded, names)):
                self._exact[name].add(student)
                if name.isdecimal():  # a spreadsheet drops leading zeros
                    self._unpadded[name.lstrip("0") or "0"].add(student)

    def find(self, text: str) -> set[Enrolment]:
        name = _folded(text)
        return self._exact.get(name) or self._unpadded.get(name) or set()


@dataclass(frozen=True)
class Sheet:
    """A file, and the places of its two columns that matter, where they can be told."""

    table: Table
    who: int | None
    mark: int | None


@dataclass
class Preview:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    blank: int = 0
    unmatched: list[str] = field(default_factory=list)  # these rows may be left out
    problems: list[str] = field(default_factory=list)  # these stop the import

    @property
    def fingerprint(self) -> str:
        """Shows whether what is applied is what was previewed."""
        planned = [(change.student.id, change.value, change.replaces) for change in self.changes]
        return sha256(repr(planned).encode()).hexdigest()


def _is_mark(text: str, possible: Fraction) -> bool:
    try:
        return reading.read(text, possible) is not None
    except reading.Unusable:
        return False


def _mark_column(table: Table, who: int | None, column: Column) -> int | None:
    """The one named after the column, else called a mark, else the only one that holds marks."""
    names = {i: _folded(name.partition(" (")[0]) for i, name in enumerate(table.header) if i != who}
    titled = [i for i, name in names.items() if name == _folded(column.title.partition(" (")[0])]
    called = [i for i, name in names.items() if name in MARK]
    holding = [
        i for i in names if any(_is_mark(row.cells[i], column.possible) for row in table.rows[:20])
    ]
    found = titled or called or holding or list(names)
    return found[0] if len(found) == 1 else None


def _is_students_row(cells: Sequence[str], directory: Directory) -> bool:
    """A heading may happen to be somebody's username, so the row must hold a value too."""
    values = (
        text for text in cells if text.casefold() in reading.WORDS or _FIGURES.fullmatch(text)
    )
    return any(map(directory.find, cells)) and any(values)


def open_sheet(content: bytes, column: Column, directory: Directory) -> Sheet:
    try:
        table = read_rows(content, LIMITS)
    except TableError as error:
        raise Refused(f"The file can't be read: {error}. Nothing was changed.") from error
    if _is_students_row(table.header, directory):  # so the file has no header
        names = tuple(f"Column {number}" for number in range(1, len(table.header) + 1))
        table = replace(
            table, header=names, rows=(Row(table.header_line, table.header), *table.rows)
        )

    def fit(place: int) -> tuple[int, bool]:
        found = [directory.find(row.cells[place]) for row in table.rows[:200]]
        named = {student for students in found if len(students) == 1 for student in students}
        return len(named), _folded(table.header[place]) in WHO

    best = max(range(len(table.header)), key=fit)
    who = best if fit(best)[0] else None
    return Sheet(table, who, _mark_column(table, who, column))


def _is_so_already(value: Value, cell: Cell) -> bool:
    """An export rounds, and reading it back must not turn its marks into overrides."""
    if not isinstance(value, Fraction):
        return value is cell.state
    return cell.mark is not None and value in (cell.mark, Fraction(rounded(cell.mark)))


def _matched(
    rows: Sequence[Row], who: int, directory: Directory, found: Preview
) -> Iterator[tuple[Row, Enrolment]]:
    for row in rows:
        name, students = row.cells[who][:100], directory.find(row.cells[who])
        if len(students) == 1:
            yield row, next(iter(students))
        elif students:
            found.problems.append(f"Line {row.line}: “{name}” fits {len(students)} students.")
        else:
            why = f"“{name}” is no student of this course" if name else "it names no student"
            found.unmatched.append(f"Line {row.line}: {why}.")


def preview(
    table: Table,
    who: int,
    mark: int,
    column: Column,
    directory: Directory,
    now: Mapping[int, tuple[Cell, Typed]],
) -> Preview:
    """`now` holds each student's cell as it stands. A blank in the file leaves a cell alone."""
    found, seen = Preview(), dict[int, tuple[int, Value]]()
    found.unmatched += [
        f"Above the header: “{title[:100]}” looks like a student's row."
        for title in table.titles
        if any(map(directory.find, title.split()))
    ]
    for row, student in _matched(table.rows, who, directory, found):
        text = row.cells[mark]
        try:
            value = None if text.casefold() in NO_MARK else reading.read(text, column.possible)
        except reading.Unusable as error:
            found.problems.append(f"Line {row.line}, {student}: {error}")
            continue
        cell, entered = now[student.id]
        if value is None:
            found.blank += 1
        elif student.id in seen:
            if (first := seen[student.id])[1] != value:
                clash = f"{student} has another mark on line {first[0]}"
                found.problems.append(f"Line {row.line}: {clash}.")
        else:
            seen[student.id] = (row.line, value)
            if _is_so_already(value, cell):
                found.unchanged += 1
            else:
                found.changes.append(Change(student, value, entered.revision))
    return found
