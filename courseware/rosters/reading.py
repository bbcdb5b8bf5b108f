"""A roster file as a list of people. It needs no database.

Every row that names someone becomes a person or is listed as skipped, with the reason.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from courseware.refusal import Refused
from courseware.rosters import headings
from courseware.rosters.entries import FIELDS, Entry, agreements
from courseware.rosters.headings import DETAILS, Mapping, plain
from grader.datasets.rows import Row, Table, TableError, read_rows

LONGEST = {"email": 254, "student_id": 64, "canvas_id": 64, "section": 1000, "name": 300}
LONGEST_OTHERWISE = 150
KEYS = ("canvas_id", "student_id", "username", "email")
NAMES = {"name", "first_name", "last_name"}
TOTALS = {"total", "totals", "grand total", "sum", "average", "mean", "summe", "totale", "moyenne"}
NOTHING = {"-", "—", "n/a", "#n/a", "null", "nan"}
STAFF_ROLES = re.compile(r"teach|instruct|assistant|\bta\b|designer|observer|manager|owner", re.I)
PARTICLES = {"van", "von", "de", "del", "della", "der", "den", "di", "da", "dos", "du", "la", "le"}
ADDRESS = re.compile(r"[^\s@<>(),;:\"]+@[^\s@<>(),;:\".]+(?:\.[^\s@<>(),;:\".]+)+")
_FORMULA = re.compile(r"=|[-+@].*[^\w.@+-]")
_SHORTENED = re.compile(r"\d[.,]\d+E\+\d+", re.I)


@dataclass(frozen=True)
class Note:
    place: int | str  # a line, or a name
    reason: str

    @property
    def where(self) -> str:
        return self.place if isinstance(self.place, str) else f"line {self.place}"


@dataclass(frozen=True)
class Roster:
    system: str
    people: dict[int, Entry] = field(default_factory=dict)  # by line
    skipped: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    unread: list[Entry] = field(default_factory=list)  # what the skipped rows did say


def table_of(content: bytes) -> Table:
    try:
        table = read_rows(content)
    except TableError as error:
        raise Refused(f"The roster can't be read: {error}.") from error
    if not any(len(cell) < 300 and ADDRESS.fullmatch(cell) for cell in table.header):
        return table
    first = Row(table.header_line, table.header)  # a bare list, with no header
    return replace(table, header=("",) * len(table.header), rows=(first, *table.rows))


def guess(table: Table) -> Mapping:
    mapping = headings.guess(table.header, headings.system_of(table.header))
    for at in range(len(table.header)):
        cells = [row.cells[at][:300] for row in table.rows[:50] if row.cells[at]]
        if cells and at not in mapping.values() and all(map(ADDRESS.fullmatch, cells)):
            mapping.setdefault("email", at)
    return mapping


def _split(name: str) -> tuple[str, str]:
    if "," in name:
        last, _, first = name.rpartition(",")
        return first.strip(), last.strip()
    words = name.split()
    at = next((n for n, word in enumerate(words) if n and word.lower() in PARTICLES), -1)
    return " ".join(words[:at]), " ".join(words[at:])


def _tidied(detail: str, cell: str, system: str) -> str:
    if not cell.isprintable():
        cell = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in cell)
    text = " ".join(cell.split()).replace("\u2019", "'").replace("\u2013", "-")  # autocorrected
    if detail not in KEYS:
        return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text
    if text.startswith('="') and text.endswith('"'):  # how people keep zeros from a spreadsheet
        text = text[2:-1]
    text = text.removeprefix("'").removeprefix("mailto:")
    if system == "brightspace":
        text = text.removeprefix("#")
    return "" if text.lower() in NOTHING else text


def _entry(cells: dict[str, str]) -> Entry:
    first, last = _split(cells.get("name", ""))
    given = {detail: cell for detail, cell in cells.items() if cell and detail in FIELDS}
    return Entry(**{"first_name": first, "last_name": last} | given)


def _is_furniture(row: Row, entry: Entry, mapping: Mapping, system: str) -> bool:
    """Totals, units, and Canvas's rows of points and posting rules."""
    if system == "canvas" and not entry.keys and mapping.keys() & {"canvas_id", "username"}:
        return True
    label = next(filter(None, row.cells))
    if label[:20].rstrip(": ").lower() in TOTALS:
        return {entry.name, entry.username, entry.email} <= {"", label}
    return not (entry.name or entry.keys) and bool(mapping.keys() & NAMES)


def _stand_in(entry: Entry, system: str) -> str:
    """The account with which an instructor tries the other system as a student."""
    if system == "canvas" and not entry.student_id:
        unnamed = not entry.username and entry.words == {"test", "student"}
        if unnamed or re.fullmatch("[0-9a-f]{40}", entry.username):
            return "Canvas's test student"
    return "Blackboard's preview user" if entry.username.endswith("_previewuser") else ""


def _no_student(entry: Entry, role: str) -> str:
    if STAFF_ROLES.search(role) and "student" not in role.lower():
        return f"{entry} has the role {role[:60]}, and a roster adds only students"
    return "" if entry.name or entry.keys else "it names nobody"


def _faults(entry: Entry) -> Iterator[str]:
    for detail, value in entry.given.items():
        if len(value) > (most := LONGEST.get(detail, LONGEST_OTHERWISE)):
            yield f"{DETAILS[detail]} is longer than {most} characters"
        elif detail in KEYS and _FORMULA.match(value):
            yield f"{DETAILS[detail]} looks like a spreadsheet formula"


def _repeat(entry: Entry, line: int, seen: dict[object, int], people: dict[int, Entry]) -> str:
    """Siblings may share an address, and strangers a name: those count when there is no more."""
    marks = [(key, getattr(entry, key).casefold()) for key in KEYS[:3] if getattr(entry, key)]
    marks = marks or [("name and email", f"{plain(entry.name)} {entry.email.casefold()}")]
    for mark in marks:
        if first := seen.get(mark):
            if "name" in agreements(entry, people[first]) or not entry.words:
                return f"it repeats {entry} from line {first}"
            return f"{entry} has the same {DETAILS.get(mark[0], mark[0])} as line {first}"
    seen.update(dict.fromkeys(marks, line))
    return ""


def _check(table: Table, mapping: Mapping) -> None:
    if table.rows and not mapping.keys() - {"section", "role"}:
        found = ", ".join(heading[:40] for heading in table.header[:12])
        raise Refused(
            f"No column is known to hold names, emails, usernames or IDs. The headings are: "
            f"{found}. Say which column holds what, or head them First name, Last name, Email, "
            "Username and Student ID."
        )
    at = mapping.get("student_id")
    for row in table.rows if at is not None else ():
        if _SHORTENED.fullmatch(cell := row.cells[at or 0][:40]):
            raise Refused(
                f"Line {row.line}: a spreadsheet has shortened the ID to {cell}, which loses "
                "digits. Export the roster again, and keep that column as text."
            )


def read(table: Table, mapping: Mapping) -> Roster:
    _check(table, mapping)
    roster = Roster(headings.system_of(table.header))
    seen: dict[object, int] = {}
    for row in table.rows:
        cells = {name: _tidied(name, row.cells[at], roster.system) for name, at in mapping.items()}
        entry = _entry(cells)
        if row.cells == table.header or _is_furniture(row, entry, mapping, roster.system):
            continue
        if entry.email and not ADDRESS.fullmatch(entry.email[:300]):
            reason = f"{entry.email[:60]} is no email address, so it was left out"
            roster.warnings.append(Note(row.line, reason))
            entry = replace(entry, email="")
        if stand_in := _stand_in(entry, roster.system):
            roster.skipped.append(Note(stand_in, "it is not a real student"))
        elif reason := _no_student(entry, cells.get("role", "")):
            roster.skipped.append(Note(row.line, reason))
        elif reason := next(_faults(entry), "") or _repeat(entry, row.line, seen, roster.people):
            roster.skipped.append(Note(row.line, reason))
            roster.unread.append(entry)
        else:
            roster.people[row.line] = entry
    if not roster.people:
        why = "".join(f" At {note.where}, {note.reason}." for note in roster.skipped[:3])
        raise Refused(f"The roster holds nobody below its header.{why}")
    if not mapping.keys() & NAMES:
        roster.warnings.insert(0, Note(table.header_line, "no column is known to hold names"))
    return roster
