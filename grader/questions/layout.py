"""Where one section's fields and options go on one student's page."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from grader.questions.contract import Option
from grader.questions.limits import MAX_ENTRIES


class Layout(NamedTuple):
    seed: int
    section: int

    def field(self, place: int = 0) -> str:
        return f"s{self.section}-{place}"

    def shuffled(self, texts: Iterable[str]) -> list[str]:
        """Texts in the order of their hashes. Stored answers depend on this exact order.

        It owes nothing to the order they were written in, which is often the key, nor to the
        `random` module, whose methods may change. So the right order comes up as often as any.
        """
        salt = f"{self.seed}:{self.section}:"
        return sorted(texts, key=lambda text: blake2b((salt + text).encode()).digest())


def options(labels: Iterable[str]) -> tuple[Option, ...]:
    return tuple([Option(str(place), label) for place, label in enumerate(labels)])


def picked(typed: str, count: int) -> list[int] | None:
    """The places that a field's text names among `count` options; None if it names any other."""
    if not typed:
        return []
    places = _PLACES[:count]
    values = typed.split(",", count)
    if not all(value in places for value in values):
        return None
    return sorted(set(map(int, values)))


def picked_one(typed: str, count: int) -> int | None:
    return int(typed) if typed in _PLACES[:count] else None


_PLACES = tuple(map(str, range(2 * MAX_ENTRIES)))  # pairs and their distractors
