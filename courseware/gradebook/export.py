"""The whole gradebook as a table. Every export is made from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from courseware.courses.models import Course, Enrolment
from courseware.courses.people import students
from courseware.exact import rounded
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.ledger import Account, Ledger
from courseware.gradebook.sheets import Value


@dataclass(frozen=True)
class Heading:
    key: str  # an assessment's slug, `hand.N`, `category.N`, `total.` or `final.`
    title: str
    possible: Fraction  # a bonus can take the total and the final mark above it
    kind: Literal["assessment", "hand", "category", "total", "final"]


@dataclass(frozen=True)
class Row:
    student: Enrolment  # with its user
    cells: tuple[Cell, ...]  # one for each heading; where `mark` is None, `state` says why
    label: str  # of the final mark
    passed: bool | None
    locked: bool


@dataclass(frozen=True)
class Table:
    columns: tuple[Heading, ...]
    rows: tuple[Row, ...]


def final_cell(account: Account) -> Cell:
    if final := account.final:
        return Cell(State.MARKED, final.possible, final.mark)
    total = account.total
    if total.cell.state is State.EXCUSED:
        return total.cell
    return Cell(State.WAITING if total.waiting else State.NOT_YET, total.cell.possible)


def table(course: Course, now: datetime, people: Sequence[Enrolment] | None = None) -> Table:
    """Every column, then any categories, the total and the final mark, for everyone by default."""
    people = list(students(course)) if people is None else people
    ledger = Ledger(course, people, now)
    layout = ledger.layout
    groups = layout.groups if layout.scheme.categories else []
    capped = min(layout.possible, Fraction(layout.scheme.cap or layout.possible))
    columns = (
        *(
            Heading(c.key, c.title, c.possible, "hand" if c.is_hand_entered else "assessment")
            for c in layout.columns
        ),
        *(
            Heading(f"category.{number}", f"{group.category.title} total", group.most, "category")
            for number, group in enumerate(groups, 1)
        ),
        Heading("total.", "Total", layout.possible, "total"),
        Heading("final.", "Final mark", capped, "final"),
    )

    def row(account: Account) -> Row:
        parts = [part.cell for part in account.total.subtotals] if groups else []
        cells = (*account.cells.values(), *parts, account.total.cell, final_cell(account))
        label, passed = (final.label, final.passed) if (final := account.final) else ("", None)
        return Row(account.student, cells, label, passed, account.locked is not None)

    return Table(columns, tuple(row(ledger.account(student)) for student in people))


@lru_cache(maxsize=16_384)
def _rounded(numerator: int, denominator: int) -> Decimal:
    return rounded(Fraction(numerator, denominator))


def written(cell: Cell) -> Value:
    """A mark to two places, a word for why there is none, or nothing while there is still time."""
    if (mark := cell.mark) is not None:
        return _rounded(*mark.as_integer_ratio())
    return None if cell.state is State.NOT_YET else cell.state.replace("_", " ")


def title_of(title: str, possible: Fraction) -> str:
    return f"{title} (out of {rounded(possible):f})"


def rows(course: Course, now: datetime) -> Iterator[list[Value]]:
    whole, yes_no = table(course, now), {True: "yes", False: "no", None: None}
    titles = [title_of(column.title, column.possible) for column in whole.columns]
    people = ["Last name", "First name", "Username", "Student ID", "Email"]
    yield [*people, *titles, "Label", "Passed", "Locked"]
    for row in whole.rows:
        user = row.student.user
        who = [user.last_name, user.first_name, user.username, user.student_id, user.email]
        verdict = [row.label or None, yes_no[row.passed], yes_no[row.locked]]
        yield [*who, *map(written, row.cells), *verdict]
