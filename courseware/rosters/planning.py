"""What a roster would change in a course.

Rows are matched only with what staff wrote: earlier rosters, and accounts that the course's
instructors made. What students typed about themselves waits for a person (matching.py).
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from courseware.courses.models import Course, Role
from courseware.rosters.entries import FIELDS, Entry, likeness, neighbours
from courseware.rosters.headings import DETAILS
from courseware.rosters.listed import entry_of, instructors, listings, unlisted
from courseware.rosters.reading import Note, Roster

Keys = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Member:
    id: int  # of the enrolment
    entry: Entry
    keys: Keys | None = None  # None for someone whom no roster has listed
    active: bool = True


@dataclass(frozen=True)
class Change:
    before: Member
    after: Member

    def __str__(self) -> str:
        old, new = self.before.entry.given, self.after.entry.given
        parts = [
            f"{DETAILS[name]}: {old.get(name, 'none')} → {value}"
            for name, value in new.items()
            if old.get(name) != value
        ]
        back = [] if self.before.active else ["Comes back, with their work"]
        return "; ".join(back + parts) or "Keeps this file's keys, for exporting marks"


@dataclass(frozen=True)
class Plan:
    adds: list[Entry] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    drops: list[Member] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    unchanged: list[int] = field(default_factory=list)


def _members(course: Course) -> tuple[dict[int, Member], list[Entry]]:
    """The students whom staff have named, and the staff."""
    rows = listings(course).filter(enrolment__role=Role.STUDENT).order_by("enrolment")
    members = {
        number: Member(number, Entry(*details), keys, active)
        for number, active, keys, *details in rows.values_list(
            "enrolment", "enrolment__active", "keys", *FIELDS
        )
    }
    everyone = course.enrolments.select_related("user").order_by("id")
    typed = unlisted(course).filter(user__vouched_by__in=instructors(course)).order_by("id")
    members |= {each.id: Member(each.id, entry_of(each.user), None, each.active) for each in typed}
    staff = everyone.exclude(role=Role.STUDENT)
    promoted = [each.entry for each in listings(course).filter(enrolment__in=staff)]
    return members, [*(entry_of(each.user) for each in staff), *promoted]


def _pairs(people: dict[int, Entry], members: dict[int, Member]) -> dict[int, list[int]]:
    """Each line's likeliest members, the surest lines choosing first. Two are a tie."""
    known = {number: member.entry for number, member in members.items()}
    ranked = defaultdict(list)
    for line, number in neighbours(people, known):
        if (score := likeness(people[line], known[number])) > 0:
            ranked[-score, people[line] != known[number], line].append(number)
    found: dict[int, list[int]] = {}
    taken: set[int] = set()
    for (*_, line), numbers in sorted(ranked.items()):
        if line not in found and (free := [number for number in numbers if number not in taken]):
            found[line] = free
            taken.update(free if len(free) == 1 else [])
    return found


def _updated(member: Member, entry: Entry, system: str) -> Member:
    """A blank cell erases nothing, and an ID keeps the zeros that a spreadsheet took off."""
    given, old = entry.given, member.entry
    if entry.student_id and old.student_id.lstrip("0") == entry.student_id:
        given["student_id"] = old.student_id
    keys = member.keys or {}
    keys = keys | {system: keys.get(system, {}) | given}
    return Member(member.id, replace(old, **given), keys)


def plan(course: Course, roster: Roster) -> Plan:
    members, staff = _members(course)
    logins = {each.keys[key] for each in staff for key in ("username", "email") if key in each.keys}
    found, result = _pairs(roster.people, members), Plan(skipped=list(roster.skipped))
    for line, entry in roster.people.items():
        match found.get(line, []):
            case [number]:
                change = Change(members[number], _updated(members[number], entry, roster.system))
                if change.before == change.after:
                    result.unchanged.append(number)
                else:
                    result.changes.append(change)
            case [] if logins & {entry.keys.get("username"), entry.keys.get("email")}:
                result.skipped.append(Note(line, f"{entry} is on the course's staff"))
            case []:
                result.adds.append(entry)
            case _:
                reason = f"{entry} could be more than one student; give their ID or username"
                result.skipped.append(Note(line, reason))
    # Someone whose row was skipped is still in the file.
    doubtful = _pairs(dict(enumerate(roster.unread)), members)
    present = {number for numbers in (*found.values(), *doubtful.values()) for number in numbers}
    absent = (member for member in members.values() if member.id not in present)
    result.drops.extend(member for member in absent if member.active and member.keys is not None)
    return result


def _lines(plan: Plan, roster: Roster) -> Iterator[tuple[str, str, str]]:
    yield from (("drop", str(each.entry), each.entry.identifiers) for each in plan.drops)
    yield from (("change", str(each.before.entry), str(each)) for each in plan.changes)
    yield from (("skip", note.where, note.reason) for note in plan.skipped)
    yield from (("note", note.where, note.reason) for note in roster.warnings)
    yield from (("add", str(entry), entry.identifiers) for entry in plan.adds)


def preview(plan: Plan, roster: Roster) -> dict[str, Any]:
    """The plan as people read it. Its fingerprint changes if anything in it does."""
    counts = {name: len(each) for name, each in vars(plan).items()}
    touched = [each.id for each in plan.drops], [each.after.id for each in plan.changes]
    lines = list(_lines(plan, roster))
    fingerprint = sha256(repr((lines, touched)).encode()).hexdigest()
    return {"lines": lines, "fingerprint": fingerprint, **counts}
