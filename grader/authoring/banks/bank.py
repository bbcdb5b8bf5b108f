"""What reading a bank gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


class BankError(ValueError):
    """The whole file is unusable. The message names the cause."""


class Unfit(Exception):
    """One question can't be carried over with its key. The message is the reason."""


@dataclass(frozen=True)
class Imported:
    where: str
    title: str
    category: tuple[str, ...]  # from the outermost
    content: Mapping[str, Any]  # that of a fixed `course.Question`
    ident: str = ""  # the other system's own name for it, if the file has one
    points: float = 1.0  # what the other system gave it; here an assessment decides


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


@dataclass(frozen=True)
class Bank:
    name: str
    format: str
    questions: tuple[Imported, ...]
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
