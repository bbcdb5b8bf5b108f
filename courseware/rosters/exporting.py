"""Marks in the form that another system imports.

A student goes in the file only under keys that came from a roster: a mark is never sent on the
strength of what a student typed. Everybody else is named first, with the reason.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction

from courseware.courses.models import Course, Enrolment
from courseware.courses.people import students
from courseware.exact import rounded
from courseware.gradebook import export, sheets
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.export import Heading
from courseware.gradebook.sheets import Value
from courseware.refusal import Refused
from courseware.rosters import listed
from courseware.rosters.entries import FIELDS, Entry
from courseware.rosters.headings import DETAILS, plain
from courseware.rosters.models import Destination
from courseware.rosters.systems.contract import Existing, Sheet, System

NEW, LEAVE_OUT = "new", "out"  # any other choice is the heading of an existing column


@dataclass(frozen=True)
class Register:
    key: str
    people: list[Enrolment]  # matched or not
    matched: dict[int, Entry]  # by enrolment
    unmatched: list[tuple[Enrolment, str]]


def register(course: Course, system: System) -> Register:
    people = list(students(course))
    rows = listed.listings(course).filter(enrolment__in=students(course))
    known = {
        enrolment: Entry(**dict(zip(FIELDS, latest, strict=True)) | keys.get(system.slug, {}))
        for enrolment, keys, *latest in rows.values_list("enrolment", "keys", *FIELDS)
    }
    counts = {
        key: Counter(getattr(e, key).casefold() for e in known.values()) for key in system.keys
    }
    best = max(system.keys, key=lambda key: len(counts[key].keys() - {""}))
    result = Register(best, people, {}, [])
    for student in people:
        entry = known.get(student.id)
        usable = system.keys if system.any_key else (best,)
        key = next((key for key in usable if getattr(entry, key, "")), None)
        if entry is None:
            result.unmatched.append((student, "Is on no roster."))
        elif key is None:
            result.unmatched.append((student, f"Has no {DETAILS[best]} on the roster."))
        elif counts[key][getattr(entry, key).casefold()] > 1:
            result.unmatched.append((student, f"Has the same {DETAILS[key]} as another student."))
        else:
            result.matched[student.id] = entry
    return result


def _destination(course: Course, system: System) -> Destination:
    found = course.destinations.filter(system=system.slug).first()
    return found or Destination(course=course, system=system.slug)


def existing_columns(course: Course, system: System) -> dict[str, Existing]:
    found = map(system.existing, _destination(course, system).headings)
    return {column.heading: column for column in found if column}


def proposed(course: Course, system: System, columns: Sequence[Heading]) -> dict[str, str]:
    """As last time, else the column of the same title. A total would count twice, so it stays."""
    theirs, last = existing_columns(course, system), _destination(course, system).chosen
    titles = Counter(plain(column.title) for column in theirs.values())
    by_title = {plain(c.title): c.heading for c in theirs.values() if titles[plain(c.title)] == 1}
    choices = {}
    for column in columns:
        is_work = column.kind in ("assessment", "hand")
        choice = last.get(column.key, NEW if is_work else LEAVE_OUT)
        if choice not in (*theirs, LEAVE_OUT):  # last time's new column may exist by now
            choice = by_title.pop(plain(column.title), NEW)
        choices[column.key] = choice
    return choices


def _value(cell: Cell, scale: Fraction | None, system: System, zero_for_missing: bool) -> Value:
    if cell.mark is not None:
        return export.written(cell) if scale is None else rounded(cell.mark * scale)
    if cell.state is State.MISSING and zero_for_missing:
        return Decimal(0)
    return system.excused if cell.state is State.EXCUSED else system.no_mark


def _targets(
    course: Course, system: System, columns: Sequence[Heading], choices: Mapping[str, str]
) -> dict[int, tuple[str, Fraction]]:
    """For each column that goes, by its position: its heading there, and what it is out of."""
    theirs, targets, used = existing_columns(course, system), {}, set()
    for at, column in enumerate(columns):
        choice = choices.get(column.key, LEAVE_OUT)
        if choice == LEAVE_OUT:
            continue
        if choice in used:
            raise Refused(f"Two columns would fill {choice}. Choose another for one of them.")
        if there := theirs.get(choice):
            targets[at] = (there.heading, there.possible or column.possible)
        else:
            # A title that starts like a formula would get a quotation mark, and keep it there.
            title = " ".join(column.title.split()).lstrip("=+-@ ") or "Marks"
            names = (f"{title} {n}" if n > 1 else title for n in range(1, len(columns) + 2))
            offers = (system.new_heading(name, rounded(column.possible)) for name in names)
            targets[at] = (next(name for name in offers if name not in used), column.possible)
        used.add(targets[at][0])
    if not targets:
        raise Refused("Choose at least one column to export.")
    return targets


def write(
    course: Course,
    system: System,
    choices: Mapping[str, str],
    now: datetime,
    zero_for_missing: bool = True,
) -> bytes:
    who = register(course, system)
    if not who.matched:
        raise Refused(f"No student has a key that {system.name} knows. Import its roster first.")
    table = export.table(course, now, who.people)
    targets = _targets(course, system, table.columns, choices)
    scales = {
        at: most / own if (own := table.columns[at].possible) and own != most else None
        for at, (_, most) in targets.items()
    }
    rows = [
        (entry, [_value(row.cells[at], by, system, zero_for_missing) for at, by in scales.items()])
        for row in table.rows
        if (entry := who.matched.get(row.student.id))
    ]
    columns = [(heading, rounded(most)) for heading, most in targets.values()]
    Destination.objects.update_or_create({"chosen": choices}, course=course, system=system.slug)
    return sheets.as_csv(system.write(Sheet(who.key, columns, rows)))
