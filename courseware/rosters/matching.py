"""Suggesting which roster row belongs to an account that a student made for themselves.

All that such an account says was typed by its holder, who may have mistyped or borrowed it. So
nothing here changes anything: an instructor confirms each match, and merging.py carries it out.
"""

from collections import Counter
from dataclasses import dataclass, replace

from courseware.courses.models import Course, Enrolment, Role
from courseware.courses.names import BY_NAME
from courseware.rosters import listed
from courseware.rosters.entries import Entry, agreements, neighbours
from courseware.rosters.headings import DETAILS


@dataclass(frozen=True)
class Suggestion:
    student: Enrolment
    listed: Enrolment
    entry: Entry
    same: tuple[str, ...]
    doubt: str = ""

    @property
    def grounds(self) -> str:
        return ", ".join((DETAILS | {"name": "Name"})[name] for name in self.same)


def _same(typed: Entry, entry: Entry) -> tuple[str, ...]:
    same = agreements(typed, entry)
    login = typed.keys.get("username")
    return (
        *same,
        *(key for key, value in entry.keys.items() if value == login and key not in same),
    )


def _doubt(each: Suggestion, claims: Counter[int]) -> str:
    if claims[each.listed.id] > 1:
        return "More than one account fits this row."
    if claims[each.student.id] > 1:
        return "This account fits more than one row."
    if each.listed.user.has_usable_password():
        return "The roster's account is in use too. It will be kept, and get this one's work."
    if "name" not in each.same:
        return "The names differ."
    return "Only the name agrees." if len(each.same) == 1 else ""


def suggestions(course: Course) -> tuple[list[Suggestion], list[Enrolment]]:
    """The likely matches, doubtful ones first, and the students for whom there is none."""
    loose = {
        each.id: each for each in listed.unlisted(course).filter(active=True).order_by(*BY_NAME)
    }
    if not loose:
        return [], []
    rows = listed.listings(course).filter(enrolment__active=True, enrolment__role=Role.STUDENT)
    places = {row.enrolment_id: row for row in rows.select_related("enrolment__user")}
    entries = {number: row.entry for number, row in places.items()}
    typed = {number: listed.entry_of(each.user) for number, each in loose.items()}
    found = [
        Suggestion(loose[ours], places[theirs].enrolment, entries[theirs], same)
        for ours, theirs in neighbours(typed, entries)
        if (same := _same(typed[ours], entries[theirs]))
    ]
    keyed = {each.student.id for each in found if "name" in each.same and len(each.same) > 1}
    found = [each for each in found if each.same != ("name",) or each.student.id not in keyed]
    claims = Counter(place.id for each in found for place in (each.student, each.listed))
    found = [replace(each, doubt=_doubt(each, claims)) for each in found]
    alone = [each for each in loose.values() if each.id not in claims]
    return sorted(found, key=lambda each: not each.doubt), alone


def in_order(student: Enrolment, on_roster: Enrolment) -> tuple[Enrolment, Enrolment]:
    """The place to keep, then the spare. Whoever came in by the roster's own code keeps theirs."""
    return (on_roster, student) if on_roster.user.has_usable_password() else (student, on_roster)
