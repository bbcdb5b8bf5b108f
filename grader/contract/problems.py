"""Faults in an author's files, each with its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    file: str
    place: str  # a line, key, column or seed; empty when the whole file is meant
    message: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.message) if part)


class AuthorError(Exception):
    """Content that can't be used, with every problem that was found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))
