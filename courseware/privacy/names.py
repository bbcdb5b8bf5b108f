"""Recognising a person in text: by each name, address and number that the site has for them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from courseware.accounts.models import User
from courseware.rosters.models import Listing
from grader.datasets.rows import TableError, read_rows

ERASED = "[erased]"
SHORTEST_ID = 5
SHORTEST_WORD = 8  # a shorter username, such as "mark", may be an ordinary word


def _whole(terms: Iterable[str]) -> str:
    longest_first = sorted(terms, key=len, reverse=True)
    either = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
    return rf"(?<![^\W_])(?<!\w[.@])(?:{either or '(?!)'})(?![^\W_]|[.@]\w+[.@]|@)"


@dataclass(frozen=True)
class Names:
    sure: frozenset[str]  # these mean the person wherever they stand
    keys: frozenset[str]  # these mean them only in a cell of their own, or in brackets
    longer: frozenset[str] = frozenset()  # other people's, which contain one of theirs

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        bracketed = rf"(?<=\(){_whole(self.keys)}(?=\))"
        return re.compile(f"({_whole(self.longer)})|{_whole(self.sure)}|{bracketed}", re.IGNORECASE)

    def without(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[1] or ERASED, text)

    def are_in(self, value: object) -> bool:
        """In a text, or anywhere in a JSON value."""
        if isinstance(value, str):
            return value.casefold() in self.keys or self.without(value) != value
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


def names_of(user: User) -> Names:
    records: list[User | Listing] = [user, *Listing.objects.filter(enrolment__user=user)]
    sure, keys = {str(user)}, {user.asked_username}
    for each in records:
        keys |= {each.username, each.email, each.student_id}
        if each.first_name and each.last_name:
            first, last = each.first_name, each.last_name
            sure |= {f"{first} {last}", f"{last}, {first}", f"{last} {first}"}
    keys = {key.casefold() for key in keys if key.strip()}
    own = Names(frozenset(sure | set(filter(_is_distinctive, keys))), frozenset(keys))
    others = User.objects.filter(enrolments__course__enrolments__user=user).exclude(id=user.id)
    longer = {name for name in map(str, others) if own.without(name) not in (name, ERASED)}
    return Names(own.sure, own.keys, frozenset(longer))


def namesakes(user: User) -> int:
    """Others in their courses whom the audit trail calls the same."""
    others = User.objects.filter(enrolments__course__enrolments__user=user).exclude(id=user.id)
    return sum(str(other).casefold() == str(user).casefold() for other in others.distinct())
