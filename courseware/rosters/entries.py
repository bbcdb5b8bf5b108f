"""One person as a roster names them, and how likely two such entries are the same person."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property

from courseware.rosters.headings import plain

WEIGHTS = {"canvas_id": 4, "student_id": 2, "username": 2, "email": 1}
NAME_WEIGHT = 2
CROWD = 8  # a value that more people share tells nothing about them


@dataclass(frozen=True)
class Entry:
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    username: str = ""
    student_id: str = ""
    canvas_id: str = ""
    section: str = ""

    def __str__(self) -> str:
        return self.name or self.username or self.email or self.student_id or self.canvas_id

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def identifiers(self) -> str:
        return " · ".join(filter(None, (self.username, self.student_id, self.email)))

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name in FIELDS if (value := getattr(self, name))}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(filter(None, map(plain, re.split(r"[\s,-]+", self.name))))

    @cached_property
    def keys(self) -> dict[str, str]:
        """For comparing. A spreadsheet may have taken the leading zeros off an ID."""
        keys = {name: value.casefold() for name in WEIGHTS if (value := getattr(self, name))}
        if self.student_id:
            keys["student_id"] = keys["student_id"].lstrip("0") or "0"
        return keys


FIELDS = tuple(field.name for field in fields(Entry))


def agreements(a: Entry, b: Entry) -> list[str]:
    same = [name for name, value in a.keys.items() if b.keys.get(name) == value]
    nested = a.words and b.words and (a.words <= b.words or b.words <= a.words)
    return [*same, "name"] if nested else same


def likeness(a: Entry, b: Entry) -> int:
    """Above zero if they are the same person: what agrees, less what differs."""
    same = agreements(a, b)
    differing = [name for name in a.keys.keys() & b.keys.keys() if name not in same]
    if differing and same == ["name"]:
        return 0  # namesakes
    strangers = a.words and b.words and a.words.isdisjoint(b.words)
    gained = sum(WEIGHTS.get(name, NAME_WEIGHT) for name in same)
    return gained - sum(WEIGHTS[name] for name in differing) - (NAME_WEIGHT if strangers else 0)


def _clues(entry: Entry) -> Iterator[object]:
    # Students type any of their keys as a username, so a value counts under whatever heading.
    yield from entry.keys.values()
    if entry.words:
        yield entry.words


def neighbours(ours: Mapping[int, Entry], theirs: Mapping[int, Entry]) -> Iterator[tuple[int, int]]:
    """Pairs that have a key or a whole name in common, in time that grows with the lists."""
    index = defaultdict(list)
    for number, entry in theirs.items():
        for clue in _clues(entry):
            index[clue].append(number)
    for number, entry in ours.items():
        groups = (index.get(clue, []) for clue in _clues(entry))
        near = {other for group in groups if len(group) <= CROWD for other in group}
        yield from ((number, other) for other in sorted(near))
