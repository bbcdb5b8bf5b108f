"""Recognising a person in text: by each name, address and number that the site has for them.

Whatever could as well mean somebody else is left alone, since erasing can't be undone.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet

from courseware.accounts.models import User
from courseware.rosters.models import Listing
from grader.datasets.rows import TableError, read_rows

ERASED = "[erased]"
SHORTEST_ID = 5
SHORTEST_WORD = 8  # a shorter username, such as "mark", may be an ordinary word
BEFORE_A_NAME = (
    "of for to from into moved made dropped issued recorded merged"  # in the audit trail
)


def _whole(terms: Iterable[str]) -> str:
    longest_first = sorted(terms, key=len, reverse=True)
    either = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
    return rf"(?<![^\W_])(?<!\w[.@])(?:{either or '(?!)'})(?![^\W_]|[.@]\w+[.@]|@)"


@dataclass(frozen=True)
class Names:
    sure: frozenset[str]  # these mean the person wherever they stand
    keys: frozenset[str]  # these mean them only in a cell of their own, or in brackets
    words: frozenset[str] = frozenset()  # one-word names, which mean them only where a name is due
    longer: frozenset[str] = frozenset()  # other people's, which contain one of theirs

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        no_labels = (key for key in self.keys if len(key) > 2 and not key.isdigit())  # "part (1)"
        bracketed = rf"(?<=\(){_whole(no_labels)}(?=\))"
        due = "|".join(rf"(?<=\b{word} )" for word in BEFORE_A_NAME.split())
        theirs = f"{_whole(self.sure)}|{bracketed}|(?:{due})(?-i:{_whole(self.words)})"
        return re.compile(f"({_whole(self.longer)})|{theirs}", re.IGNORECASE)

    def by_key(self) -> Names:
        """For a list of strangers, among whom a name or a short number proves nothing."""
        return Names(self.sure & self.keys, self.sure & self.keys)

    def without(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[1] or ERASED, text)

    def are_named(self, text: str) -> bool:
        return self.without(text) != text

    def are_in(self, value: object) -> bool:
        """In a cell of a table, or anywhere in a JSON value."""
        if isinstance(value, str):
            return value.casefold() in self.keys or self.are_named(value)
        if isinstance(value, dict):
            return self.are_in(list(value.values()))
        return isinstance(value, list | tuple) and any(map(self.are_in, value))

    def are_in_file(self, content: bytes) -> bool:
        with suppress(TableError):
            table = read_rows(content)
            rows = [table.titles, table.header, *(row.cells for row in table.rows)]
            return self.are_in(rows) or self.are_in([" ".join(row) for row in rows])
        return self.are_in(content.decode(errors="replace"))


def _is_distinctive(key: str) -> bool:
    return len(key) >= (SHORTEST_WORD if key.isalpha() else SHORTEST_ID)


def _names(record: User | Listing) -> set[str]:
    """The ways of writing it. An account without one is shown by its username."""
    first, last = record.first_name, record.last_name
    if first and last:
        return {f"{first} {last}", f"{last}, {first}", f"{last} {first}"}
    return {str(record)} if isinstance(record, User) else set()


def _keys(record: User | Listing) -> set[str]:
    keys = record.username, record.email, record.student_id, getattr(record, "asked_username", "")
    return {key.casefold() for key in keys if key.strip()}


def _terms(record: User | Listing) -> set[str]:
    return _keys(record) | {name.casefold() for name in _names(record)}


def _others(user: User, course: int | None) -> QuerySet[User]:
    others = User.objects.exclude(id=user.id)
    return others if course is None else others.filter(enrolments__course=course)


def names_of(user: User, course: int | None = None) -> Names:
    """Those that nobody else has in this course, or else on the whole site."""
    records: list[User | Listing] = [user, *Listing.objects.filter(enrolment__user=user)]
    others = list(_others(user, course))
    taken = {term for other in others for term in _terms(other)}
    keys = {key for each in records for key in _keys(each)} - taken
    names = {name for each in records for name in _names(each) if name.casefold() not in taken}
    words = {name for name in names if " " not in name}
    sure = (names - words) | set(filter(_is_distinctive, keys))
    own = Names(frozenset(sure), frozenset(keys), frozenset(words))
    longer = {name for each in others for name in _names(each) if own.are_named(f"for {name}")}
    return replace(own, longer=frozenset(longer))


def namesakes(user: User) -> list[str]:
    """The usernames of others in their courses who have the same name."""
    names = {name.casefold() for name in _names(user)}
    courses = user.enrolments.values_list("course", flat=True)
    others = {other for course in courses for other in _others(user, course)}
    return sorted(other.username for other in others if names & _terms(other))
