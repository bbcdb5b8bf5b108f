"""Keeping two editors from overwriting each other.

A form carries the stamp of what it was drawn from. A save takes the course's lock and compares it
with the stamp of what is stored.
"""

from collections.abc import Collection
from itertools import chain, count

from django.utils.text import slugify

from courseware.refusal import Refused


class Stale(Refused):
    def __init__(self, stamp: str) -> None:
        super().__init__(
            "Somebody saved a change to this after you opened it, so yours was not saved. "
            "What you typed is still here."
        )
        self.stamp = stamp


def require_unchanged(seen: str, stamp: str) -> None:
    if seen != stamp:
        raise Stale(stamp)


def free_slug(title: str, taken: Collection[str], otherwise: str) -> str:
    words = slugify(title.replace("_", " ")).split("-")[:8]
    stem = "-".join(words)[:70].strip("-") or otherwise
    return next(s for s in chain([stem], (f"{stem}-{n}" for n in count(2))) if s not in taken)
